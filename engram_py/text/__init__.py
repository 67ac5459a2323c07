"""Words, lines, globs and Markdown. Nothing here knows of memories."""
