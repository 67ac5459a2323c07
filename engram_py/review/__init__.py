"""Checks and reports over the whole store."""
