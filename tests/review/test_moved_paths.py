import pytest

A = 20260101120000
FILES = ["old/a.py", "old/b.py", "old/c.sql", "old/gen/d.py", "other/e.py"]


def text(name, lines=12):
    return "".join(f"{name} line {n} {hash((name, n))}\n" for n in range(lines))


def seed(repo, files=FILES, **fields):
    for name in files:
        repo.write(name, text(name))
    repo.memory(A, "About it", **fields)
    repo.commit()


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    repo.git("mv", old, new)


def fixed(repo):
    left = [finding.code for finding in repo.project.fix().report.findings]
    assert repo.project.fix().fixes == []
    [entry] = repo.project.list()
    return entry.memory, left


@pytest.mark.parametrize("is_committed", [True, False])
def test_every_form_follows_a_folder(repo, is_committed):
    paths = ["old/", "old/a.py:3", "old/**/*.sql", "old/{a,b}.py", "!old/gen/**", "!old/build"]
    seed(repo, paths=paths, triggers=["edit:old/*.lock", "edit:old/b.py", "text:old/a.py"])
    move(repo, "old", "src/new")
    if is_committed:
        repo.commit()
    memory, left = fixed(repo)
    assert list(memory.paths) == [path.replace("old", "src/new") for path in paths]
    assert memory.triggers == ("edit:src/new/*.lock", "edit:src/new/b.py", "text:old/a.py")
    assert left == []


def test_a_long_chain_is_followed_past_a_name_that_was_used_again(repo):
    seed(repo, ["0.py"], paths=["0.py"])
    for step in range(7):
        move(repo, f"{step}.py", f"{step + 1}.py")
        repo.commit()
    repo.write("1.py", "unrelated\n")
    repo.commit()
    assert fixed(repo)[0].paths == ("7.py",)


def test_a_folder_is_followed_piece_by_piece(repo):
    seed(repo, paths=["old"])
    seen = []
    for name in FILES[:4]:
        move(repo, name, name.replace("old", "new"))
        repo.commit()
        seen.append(fixed(repo)[0].paths)
    assert seen == [("old",), ("old",), ("old", "new"), ("new",)]


def test_a_stray_file_is_named_beside_its_folder(repo):
    seed(repo, paths=["old/"])
    move(repo, "old/c.sql", "db/c.sql")
    move(repo, "old", "new")
    assert fixed(repo)[0].paths == ("new/", "db/c.sql")


def test_a_folder_after_a_wildcard(repo):
    seed(repo, ["apps/x/models/a.py", "apps/y/models/b.py"], paths=["apps/*/models/**"])
    for app in "xy":
        move(repo, f"apps/{app}/models", f"apps/{app}/entities")
    assert fixed(repo)[0].paths == ("apps/*/entities/**",)


def test_a_rewritten_file_goes_with_its_folder(repo):
    seed(repo, paths=["old/a.py"])
    move(repo, "old", "new")
    repo.write("new/a.py", "nothing like it\n")
    repo.commit()
    assert fixed(repo)[0].paths == ("new/a.py",)


def split_the_folder(repo):
    move(repo, "old/a.py", "left/a.py")
    move(repo, "old/b.py", "left/b.py")
    move(repo, "old", "right")


def split_the_file(repo):
    lines = (repo.root / "old/a.py").read_text().splitlines(keepends=True)
    repo.git("rm", "-q", "old/a.py")
    repo.write("one.py", "".join(lines[:7]))
    repo.write("two.py", "".join(lines[6:]))


def merge_into_a_larger_folder(repo):
    move(repo, "other/e.py", "old/e.py")


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("old", split_the_folder),
        ("old/a.py", split_the_file),
        ("other", merge_into_a_larger_folder),
    ],
)
def test_an_unclear_move_is_a_judgement(repo, path, change):
    seed(repo, paths=[path])
    change(repo)
    repo.commit()
    memory, left = fixed(repo)
    assert (memory.paths, left) == ((path,), ["path-split"])


def test_resume_tells_of_a_rule_without_its_files_until_it_is_fixed(repo):
    seed(repo, triggers=["edit:old/a.py", "edit:never/there.py"])
    assert "lost its files" not in str(repo.project.resume())
    move(repo, "old", "new")
    assert f"1 rule has lost its files (#{A}: old/a.py)" in str(repo.project.resume())
    repo.commit()
    assert "lost its files" in str(repo.project.resume())
    fixed(repo)
    assert "lost its files" not in str(repo.project.resume())
