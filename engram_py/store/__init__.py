"""Memory files and configuration on disk."""
