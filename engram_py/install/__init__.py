"""Planning, applying and undoing edits to files that engram shares with others."""
