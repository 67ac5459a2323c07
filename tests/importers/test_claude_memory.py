FOLDER = "../claude/projects/-home-pat-shop/memory"


def note(text, modified):
    fields = f"name: cents\ndescription: Amounts are cents\nmodified: {modified}\n"
    return f"---\n{fields}metadata:\n  type: feedback\n---\n{text}\n"


def test_notes_are_private_and_follow_their_changes(repo):
    repo.write(
        f"{FOLDER}/MEMORY.md", "# Index\n\n- [Cents](cents.md) — money\n- [T](t.md) — Tabs\n"
    )
    repo.write(f"{FOLDER}/cents.md", note("No floats.", "2024-03-01T09:00:00Z"))
    repo.write(f"{FOLDER}/t.md", "Indent with tabs.")
    added = repo.json("import", f"{FOLDER}/..")["added"]
    assert [(m["title"], m["kind"], m["private"]) for m in added] == [
        ("Amounts are cents", "constraint", True),
        ("Tabs", "decision", True),
    ]
    repo.write(f"{FOLDER}/cents.md", note("Never floats.", "2024-05-01T09:00:00Z"))
    report = repo.json("import", f"{FOLDER}/cents.md")
    assert ([m["id"] for m in report["updated"]], report["added"]) == ([added[0]["id"]], [])
    assert repo.files() == {}


def test_notes_written_in_the_index_are_kept(repo):
    repo.write(f"{FOLDER}/MEMORY.md", "# Memory\n\n## Tests\n\n- Start the till first\n")
    (memory,) = repo.json("import", FOLDER)["added"]
    assert (memory["title"], memory["private"]) == ("Tests: Start the till first", True)


def test_notes_once_shared_as_plain_markdown_are_withdrawn(repo):
    repo.write(f"{FOLDER}/cents.md", note("No floats.", "2024-03-01T09:00:00Z"))
    repo.engram("import", FOLDER, "--as", "markdown")
    assert len(repo.files()) == 1
    repo.engram("import", FOLDER)
    assert (repo.files(), repo.titles("list")) == ({}, ["Amounts are cents"])


def test_every_project_at_once_is_refused(repo):
    repo.write(f"{FOLDER}/cents.md", "No floats.")
    assert "one project's folder" in repo.engram("import", "../claude", code=1).stderr
