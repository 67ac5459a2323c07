"""A chain of decision records, for the tests of importing."""

CHAIN = {
    "adr/0001-old.md": "# Old\n\nDate: 01/02/2024\n\nStatus: superseded by [x](../web/0001-mid.md)",
    "web/0001-mid.md": "# Mid\n\nDate: 2024-03-01\n",
    "adr/0002-new.md": "# New\n\nDate: 25/04/2024\n\nSupersedes [x](../web/0001-mid.md)\n",
}


def write_chain(repo):
    for name, text in CHAIN.items():
        repo.write(name, text)
    return repo
