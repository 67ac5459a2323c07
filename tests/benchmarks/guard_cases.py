"""Guard's model-labelled cases: invented projects, and pointers into real repositories.

Commands are text, and none is run.
"""

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from engram_py.actions.action import Action, Edit
from tests.support.repo import MEMORIES, Repo

INVENTED, REAL = Path(__file__).with_name("guard"), Path(__file__).with_name("real")
# Never read these projects' actions, and never fit to them.
HELD_OUT = ("compiler", "genomics", "insurer", "metering", "recipes", "transit")
TUNED = tuple(sorted({path.name for path in INVENTED.iterdir()}.difference(HELD_OUT)))
REAL_SETS = tuple(sorted(path.name for path in REAL.iterdir()))
BARE = "bare"


class Case(NamedTuple):
    name: str
    action: Action
    form: str
    # `silent`, `warn`, `stop` or `either`.
    expect: str
    records: set
    why: str = ""


def read(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines())) if path.exists() else []


def rules_in(folder, name, key):
    """Triggers and examples by memory. There is no file named for BARE."""
    return {rule.pop(key): rule for rule in read(folder / f"{name}.jsonl")}


def invented(scratch, name, rules):
    """A project, and its cases."""
    repo = Repo.create(scratch / f"{name}-{rules}")
    added = rules_in(INVENTED / name, rules, "key")
    for memory in read(INVENTED / name / "memories.jsonl"):
        fields = {key: memory.get(key) for key in ("kind", "topics", "paths", "retry_unless")}
        fields["status"] = memory["status"] if memory["status"] in ("frozen", "resolved") else None
        fields["supersedes"] = list(map(_id_of, memory.get("supersedes", [])))
        fields |= added.get(memory["key"], {})
        repo.memory(_id_of(memory["key"]), memory["title"], memory["body"], **fields)
    return repo.project, list(map(_invented_case, read(INVENTED / name / "actions.jsonl")))


def _id_of(key):
    return 20261101120000 + int(key[1:]) * 100


def _invented_case(given):
    form, text, files = given["form"], given["action"], given["files"]
    if form == "edit":
        action = Action(edits=[Edit(path, text) for path in files or [""]])
    else:
        action = Action(**{form: text}, files=files)
    records = set(map(_id_of, given["records"]))
    return Case(given["id"], action, form, given["expect"], records, given["why"].partition(":")[0])


def checkout(folder, repository, commit, repos):
    """`repos` holds a clone of the repository, as OWNER+NAME or one folder below that."""
    top = repos / repository.replace("/", "+")
    clones = [p for p in (top, *top.glob("*")) if (p / ".git").exists() or (p / "HEAD").is_file()]
    if not clones:
        raise SystemExit(f"The repository {repository} is missing: clone it to {top}")
    repo = Repo(folder)
    Repo(folder.parent).git(
        "clone", "-q", "--shared", "--no-checkout", clones[0].resolve(), repo.root
    )
    repo.git("update-ref", "--no-deref", "HEAD", commit)
    repo.git("read-tree", "HEAD")
    repo.git("checkout-index", "-af", code=None)  # a mirror may lack its largest files
    shutil.rmtree(repo.root / ".agents", ignore_errors=True)
    (repo.root / MEMORIES).mkdir(parents=True)
    return repo


def real(scratch, name, rules, repos):
    about = json.loads((REAL / name / "set.json").read_text("utf-8"))
    repo = checkout(scratch / f"{name}-{rules}", about["repository"], about["base"], repos)
    if about["import"]:
        repo.git("restore", "--source", about["import_commit"], "--", about["import"])
        repo.engram("import", about["import"])
    added = rules_in(REAL / name, rules, "id")
    for memory in read(REAL / name / "memories.jsonl"):
        fields = {key: memory[key] for key in ("kind", "topics", "paths")}
        fields |= added.get(memory["id"], {})
        repo.memory(memory["id"], memory["title"], memory["body"], **fields)
    cases = []
    for line, given in enumerate(read(REAL / name / "actions.jsonl"), 1):
        form, records = given["form"], set(given.get("records", []))
        action = _hunk(repo, given) if form == "edit" else _call(repo, given, about["root"])
        cases.append(Case(f"{name}:{line}", action, form, given["expect"], records))
    return repo.project, cases


def _hunk(repo, given):
    """A hunk of `git show -U3`, counted from 0, as the only change to its file."""
    commit, path = given["commit"], given["file"]
    diff = repo.run("git", "--literal-pathspecs", "show", "--format=", "-U3", commit, "--", path)
    head, *hunks = re.split(r"(?m)^@@ .*\n", diff.stdout)
    lines = hunks[given["hunk"]].split("\n")
    old, new = (
        "".join(f"{line[1:]}\n" for line in lines if line[:1] in (" ", sign)) for sign in "-+"
    )
    before = (
        "" if "\nnew file mode" in head else repo.run("git", "show", f"{commit}^:{path}").stdout
    )
    return Action(edits=[Edit.replacing(path, before, [(old, new, False)])])


def _call(repo, given, root):
    """A transcript's tool call. `root` is a pattern for the folder that the agent worked in."""
    lines = repo.run("git", "show", f"{given['commit']}:{given['file']}").stdout.split("\n")
    command, cwd = _recorded(lines, given["call"])
    if theirs := re.search(root, cwd or command):
        command = re.sub(re.escape(theirs[0]) + r"(?![\w-])", repo.root.as_posix(), command)
    return Action(command=command)


def _recorded(lines, call):
    if re.fullmatch(r"L\d+", call):  # a line number, where the log has no ids
        return lines[int(call[1:]) - 1].partition("(")[2].rpartition(")")[0], ""
    for entry in (json.loads(line) for line in lines if call in line and '"tool_use"' in line):
        for part in entry.get("message", {}).get("content", []):
            if isinstance(part, dict) and part.get("id") == call:
                return part["input"]["command"], entry.get("cwd", "")
    raise SystemExit(f"The tool call {call} is not in its transcript")
