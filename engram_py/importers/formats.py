"""The names that `import --as` takes. They stand apart so that listing them loads no reader."""

IMPORT_FORMATS = (
    "markdown",
    "engram",
    "breadcrumbs",
    "continuity",
    "memory-trail",
    "mulch",
    "beads",
    "serena",
    "cline",
    "claude",
)
