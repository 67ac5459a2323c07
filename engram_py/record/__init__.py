"""Recording memories and changing their status."""
