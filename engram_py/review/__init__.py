"""Checks and reports over the store, and over changes to the code."""
