"""What is said of a file that is merely opened."""

A = 20260101120000


def test_notes_come_most_specific_first(repo):
    places = ["src/api/pay.py", "src/api/*.py", "src/api/", "src/", "*.py", "**", "docs/"]
    for number, place in enumerate(places):
        repo.memory(A + number, place, paths=[place])
    repo.memory(A + 10, "left out", paths=["src/", "!src/api/**"])
    repo.memory(A + 11, "retired", paths=["src/api/pay.py"], status="stale")
    assert [entry.title for entry in repo.project.notes(["src/api/pay.py"])] == places[:5]
    assert repo.project.notes(["README.md", ""]) == []


def test_a_glob_that_names_the_file_comes_before_its_folder(repo):
    repo.memory(A, "the file", paths=["**/schema.sql"])
    repo.memory(A + 1, "the folder", paths=["db/**"])
    assert [entry.title for entry in repo.project.notes(["db/schema.sql"])] == [
        "the file",
        "the folder",
    ]


def test_memories_that_leave_the_file_out_take_no_place(repo):
    repo.memory(A, "applies", paths=["src/"])
    for number in range(1, 40):
        repo.memory(A + number, "elsewhere", paths=["src/api/", "!src/api/pay.py"])
    assert [entry.title for entry in repo.project.notes(["src/api/pay.py"])] == ["applies"]
