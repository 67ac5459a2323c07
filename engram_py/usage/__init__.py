"""What engram has told agents in this clone, and at what cost. No answer depends on it."""
