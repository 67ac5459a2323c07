"""Judging an action against memory before it is taken."""
