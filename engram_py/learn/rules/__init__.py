"""The steps of reading rules files: finding them, splitting them, and choosing triggers."""
