"""Answers from memory: search, guard and resume."""
