"""Where the repository is, and what git knows about it."""
