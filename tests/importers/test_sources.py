import os

import pytest

from engram_py.model.errors import EngramError
from tests.support.repo import Repo


@pytest.mark.parametrize(
    "heading", ["#\xa02.\xa0Use a\xa0queue", "\x1b[1;32m# 2. Use a queue\x1b[0m"]
)
def test_hard_spaces_and_colour_codes_hide_no_title(repo, heading):
    repo.write("adr/0002-x.md", f"{heading}\n\n##\xa0Status\n\nRejected\n")
    [memory] = repo.project.import_path("adr").added
    assert (memory.title, memory.status) == ("Use a queue", "rejected")


needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")


def test_an_outside_source_says_nothing_of_this_machine(repo, importer, tmp_path):
    for owner, day in (("sam", "05"), ("kim", "05"), ("unrelated", "06")):
        Repo(tmp_path / owner).write("adr/0001-a.md", f"# A\n\nDate: 2024-03-{day}\n")
    assert importer(tmp_path / "sam").added[0].source == "external:adr/0001-a.md"
    assert len(importer(tmp_path / "kim/adr/0001-a.md").unchanged) == 1
    assert "another date" in importer(tmp_path / "unrelated").skipped[0].reason


@needs_symlinks
def test_symlinks_are_never_followed(repo, importer, tmp_path):
    dummy = Repo(tmp_path / "sibling").write("0002-dummy.md", "# Dummy\n")
    repo.write("adr/0001-a.md", "# A\n")
    (repo.root / "adr/0002-link.md").symlink_to(dummy)
    (repo.root / "adr/more").symlink_to(dummy.parent)
    assert ["symlink" in skipped.reason for skipped in importer().skipped] == [True, True]
    for path in ("adr/0002-link.md", "adr/more", "adr/more/0002-dummy.md"):
        with pytest.raises(EngramError, match="symlink"):
            importer(path)
    assert list(importer.by_title()) == ["A"]
