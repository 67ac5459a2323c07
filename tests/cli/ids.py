"""The `store` fixture uses the first three."""

A, B, C, D = 20250101120001, 20250201120002, 20250301120003, 20250401120004
