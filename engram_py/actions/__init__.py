"""What an action does: its commands, its edits and the packages that it brings in."""
