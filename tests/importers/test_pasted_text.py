import pytest


@pytest.mark.parametrize(
    "heading", ["#\xa02.\xa0Use a\xa0queue", "\x1b[1;32m# 2. Use a queue\x1b[0m"]
)
def test_hard_spaces_and_colour_codes_hide_no_title(repo, heading):
    repo.write("adr/0002-x.md", f"{heading}\n\n##\xa0Status\n\nRejected\n")
    [memory] = repo.project.import_path("adr").added
    assert (memory.title, memory.status) == ("Use a queue", "rejected")
