import pytest

from engram_py.install.edits import FileEdit, apply_edits
from engram_py.model.errors import EngramError


def test_a_file_changed_since_planning_undoes_the_whole_plan(tmp_path):
    new, deleted, raced = (tmp_path / name for name in ("new", "deleted", "raced"))
    deleted.write_bytes(b"old")
    deleted.chmod(0o750)
    mode = deleted.stat().st_mode
    raced.write_bytes(b"theirs")
    plan = [
        FileEdit(str(new), None, b"ours"),
        FileEdit(str(deleted), b"old", None),
        FileEdit(str(raced), b"old", b"ours"),
    ]
    with pytest.raises(EngramError, match="changed meanwhile"):
        apply_edits(plan)
    assert not new.exists()
    assert (deleted.read_bytes(), deleted.stat().st_mode) == (b"old", mode)
    assert raced.read_bytes() == b"theirs"


def test_gits_lock_is_respected(tmp_path):
    (tmp_path / "config.lock").touch()
    with pytest.raises(EngramError, match=r"config\.lock exists"):
        apply_edits([FileEdit(str(tmp_path / "config"), None, b"ours", git_lock=True)])
    assert [path.name for path in tmp_path.iterdir()] == ["config.lock"]
