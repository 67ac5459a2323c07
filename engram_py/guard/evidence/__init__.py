"""Guesses: how much an action resembles what a memory speaks against."""
