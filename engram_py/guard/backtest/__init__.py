"""Trying a memory's rules on its own examples, on the working tree and on history."""
