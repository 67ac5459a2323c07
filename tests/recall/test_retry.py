import json
import os
import sys

import pytest

from engram_py.model.memory import Memory
from engram_py.recall.retry.checker import Checker
from engram_py.recall.retry.lockfiles import Lockfile

ID = 20260101120000
CONDITION = "package:botocore>=1.34"


class Given:
    def __init__(self, files):
        self.files, self.paths = files, list(files)

    def read(self, path):
        data = self.files[path]
        return data if isinstance(data, bytes) else data.encode()


def holds(files, condition, *paths):
    memory = Memory("No", retry_when=(f"package:{condition}",), paths=paths)
    return bool(Checker(Given(files)).reason(memory))


def toml(name, *versions, table="package"):
    return "".join(f'[[{table}]]\nname = "{name}"\nversion = "{v}"\n' for v in versions)


def npm(**document):
    return json.dumps(document)


LOCKED_AT_1_10 = [
    *((name, toml("a-b", "1.10.0"), "A_b") for name in ("uv.lock", "poetry.lock", "x/pdm.lock")),
    ("pylock.dev.toml", toml("a-b", "1.10", table="packages"), "a.b"),
    ("Pipfile.lock", npm(_meta={"x": 1}, develop={"a": {"version": "==1.10.0"}}), "a"),
    ("requirements-dev.txt", "# a==9\nA[x] == 1.10.0 ; os_name == 'nt' \\\n  --hash=x\nab==3", "a"),
    ("requirements/base.txt", "a==1.10.0\r\n".encode("utf-16"), "a"),
    ("package-lock.json", npm(packages={"node_modules/@s/a": {"version": "1.10.0"}}), "@s/a"),
    (
        "package-lock.json",
        npm(dependencies={"b": {"dependencies": {"c": {"version": "npm:a@1.10.0"}}}}),
        "a",
    ),
    ("yarn.lock", '# v1\n\n"@s/a@^1.0.0", "@s/a@^1.2":\n  version "1.10.0"\n', "@s/a"),
    ("yarn.lock", '"a@npm:^1.0.0":\n  version: 1.10.0\n', "a"),
    ("pnpm-lock.yaml", "packages:\n\n  /@s/a/1.10.0_b@2.0.0:\n    dev: true\n", "@s/a"),
    ("pnpm-lock.yaml", "packages:\n\n  /a_b@1.10.0(b@2.0.0):\n    dev: true\n", "a_b"),
    ("pnpm-lock.yaml", "overrides:\n  a@1: 2\npackages:\n\n  a@1.10.0: {}", "a"),
    ("pnpm-lock.yaml", "packages:\r\n\r\n  '@s/a@1.10.0':\r\n    x: y\r\n", "@s/a"),
    ("Cargo.lock", "\ufeff" + toml("a_b", "1.10.0+x"), "a-b"),
    ("go.mod", "require (\n\tx.io/a v1.10.0 // indirect\n)\nexclude x.io/a v1.0.0", "x.io/a"),
    ("go.mod", "require x.io/a v1.0.0\nreplace x.io/a => x.io/a v1.10.0\n", "x.io/a"),
    ("go.mod", "require x.io/a v1.10.0\nreplace (\n x.io/a v1.0.0 => ../a\n)\n", "x.io/a"),
]


@pytest.mark.parametrize(("path", "text", "name"), LOCKED_AT_1_10)
def test_each_lockfile_gives_its_version(path, text, name):
    for wanted in (">=1.9", "==1.10.0", ">1.0,<2", "!=1.9", "<=v1.10"):
        assert holds({path: text}, name + wanted), wanted
    for wanted in (">=1.11", ">1.10", "<1.9", "x>=0"):
        assert not holds({path: text}, name + wanted), wanted


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("uv.lock", toml("a", "2.0rc1"), False),
        ("uv.lock", toml("a", "2.1rc1"), True),
        ("Cargo.lock", toml("a", "2.0.0-beta.1"), False),
        ("Cargo.lock", toml("a", "1.0.0", "2.0.0"), False),
        ("Cargo.lock", toml("a", "2.0.0", "3.0.0"), True),
        ("go.mod", "require a v2.0.0-20240101000000-abcdefabcdef", False),
        ("go.mod", "require a/v2 v2.0.1-0.20240101000000-abcdefabcdef", True),
        ("go.mod", "require a v2.0.0+incompatible\nreplace a => ../a", False),
        ("requirements.txt", "a>=3\na==3.*", False),
        ("requirements.txt", "<<<<<<< HEAD\na==3\n=======\n>>>>>>> other\n", False),
        ("uv.lock", toml("a", "3") + "[[", False),
        ("package-lock.json", '{"packages": ["a"]}', False),
        ("tests/fixtures/uv.lock", toml("a", "3"), False),
    ],
)
def test_pre_releases_several_versions_and_what_cannot_be_read(path, text, expected):
    assert holds({path: text}, "a>=2") == expected


def test_in_a_monorepo_the_paths_choose_the_lockfile():
    files = {"uv.lock": toml("a", "1"), "api/requirements/base.txt": "a==2", "web/uv.lock": ""}
    assert holds(files, "a>=2", "api/src/*.py")
    assert not any(holds(files, "a>=2", *paths) for paths in ([], ["web"], ["docs"], ["*.py"]))
    assert holds({"api/uv.lock": toml("a", "2"), "yarn.lock": ""}, "a>=2", "docs")


@pytest.fixture
def rejected(repo):
    repo.write("uv.lock", toml("botocore", "1.33.9"))
    fields = {"triggers": ["package:aioboto3"], "retry_when": [CONDITION, "missing:old"]}
    repo.memory(ID, "Uploading with aioboto3", kind="rejection", **fields)
    repo.commit()
    return repo


def verdict(repo):
    return repo.project.guard(command="pip install aioboto3").verdict.name


def test_once_all_conditions_hold_it_only_informs_and_says_why(rejected):
    repo = rejected
    assert verdict(repo) == "PAUSE"
    repo.write("uv.lock", toml("botocore", "1.35.2"))
    old = repo.write("old", "")
    assert verdict(repo) == "PAUSE"
    assert repo.project.audit().findings == []
    old.unlink()
    assert verdict(repo) == "READ_FIRST"
    why = "botocore is 1.35.2 in uv.lock, which meets >=1.34; old is missing"
    for words in ("guard --command=pip\tinstall\taioboto3", "search aioboto3", f"show {ID}"):
        assert why in repo.engram(*words.split(" ")).stdout
    assert why in str(repo.project.resume())
    assert [e.retry_due for e in repo.project.overview().entries] == [why]
    assert [finding.code for finding in repo.project.audit().findings] == ["retry-due"]
    tool = {"tool_name": "Bash", "tool_input": {"command": "pip install aioboto3"}}
    payload = json.dumps({"session_id": "s", "cwd": str(repo.root), **tool})
    reply = repo.engram("agent-hook", "pre-tool", "--host=claude", stdin=payload).stdout
    assert why in reply and "deny" not in reply
    repo.project.freeze(ID)
    assert verdict(repo) == "ASK_HUMAN"


def test_a_lockfile_is_parsed_again_only_when_its_text_changes(rejected, monkeypatch):
    parsed, parse = [], Lockfile.locked
    monkeypatch.setattr(Lockfile, "locked", lambda *given: parsed.append(1) or parse(*given))
    padding = "# padding\n" * 2000
    lockfile = rejected.write("uv.lock", toml("botocore", "1.33.9") + padding)
    assert [verdict(rejected), verdict(rejected)] == ["PAUSE", "PAUSE"]
    assert len(parsed) == 1

    before = lockfile.stat()
    rejected.write("uv.lock", toml("botocore", "1.35.2") + padding)
    os.utime(lockfile, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert verdict(rejected) == "READ_FIRST"


def test_diff_shows_it_only_on_the_branch_that_causes_it(rejected):
    repo = rejected
    repo.git("switch", "-qc", "upgrade")
    repo.write("uv.lock", toml("botocore", "1.35.2") + "# padding\n" * 120_000)
    assert "A retry is due" in repo.engram("diff").stdout
    repo.commit()
    repo.git("switch", "-q", "main")
    assert [noted.entry.id for noted in repo.project.diff("main", "upgrade").touched] == [ID]
    repo.git("merge", "-q", "upgrade")
    repo.git("switch", "-qc", "later")
    repo.write("uv.lock", toml("botocore", "1.36.0"))
    assert repo.project.diff().touched == []


def test_other_queries_load_no_reader(rejected):
    rejected.memory(ID + 1, "Use Postgres")
    script = (
        "import sys, engram_py; p = engram_py.Project.open(); p.search('postgres'); "
        "p.guard(command='ls'); print(*sys.modules)"
    )
    loaded = rejected.run(sys.executable, "-c", script).stdout.split()
    assert not {"packaging", "semver", "engram_py.recall.retry.checker"}.intersection(loaded)


def test_conditions_are_added_and_dropped(repo):
    repo.write("api/a.py", "")
    given = "--retry-when=package: a >= 1, <2,exists:a.py"
    made = repo.json("new", "No", given, cwd="api")["id"]
    assert repo.json("show", made)["retry_when"] == ["package:a>=1,<2", "exists:api/a.py"]
    repo.engram("edit", made, "--drop=package:a >=1,<2", "--retry-when=missing:b")
    assert repo.json("list")[0]["retry_when"] == ["exists:api/a.py", "missing:b"]
    repo.project.capture([{"title": "Nor this", "retry_when": [CONDITION]}])
    assert repo.project.show("Nor this").memory.retry_when == (CONDITION,)


@pytest.mark.parametrize(
    "bad", ["a>=1", "package:a", "package:a>=new", "package:a>=1..x", "exists:", "missing:*.py"]
)
def test_a_malformed_condition_is_refused_and_never_holds(repo, bad):
    assert "package:NAME>=VERSION" in repo.engram("new", "No", "--retry-when", bad, code=1).stderr
    repo.memory(ID, "No", retry_when=[bad, "missing:a"])
    assert [(f.code, f.line) for f in repo.project.validate().findings] == [("bad-value", 4)]
    assert repo.project.show(ID).retry_due == ""


def test_a_repeated_import_keeps_conditions(repo):
    repo.write("adr/0001-a.md", "# No queue\n\nFirst.\n")
    repo.project.import_path("adr")
    repo.project.edit_rules(repo.project.open_for_edit("No queue"), retry_when=[CONDITION])
    repo.write("adr/0001-a.md", "# No queue\n\nSecond.\n")
    repo.project.import_path("adr")
    memory = repo.project.show("No queue").memory
    assert ("Second." in memory.body, memory.retry_when) == (True, (CONDITION,))
