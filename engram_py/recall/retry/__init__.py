"""Whether the reason for a rejection has lapsed: the conditions of `retry_when`."""
