"""Answers that draw on several layers, each with the warnings of its own call."""
