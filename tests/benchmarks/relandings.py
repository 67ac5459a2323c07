"""Does a draft from a revert warn when the change really comes back, and stay quiet otherwise?

    python -m tests.benchmarks.relandings REPOSITORY...

Each repository is cloned to a temporary folder, and none of its code is run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from engram_py import Project
from engram_py.git import history
from engram_py.learn import reverts
from engram_py.learn.draft import Draft

ORDINARY_COMMITS = 200


def git(root, *words):
    done = subprocess.run(["git", *words], cwd=root, capture_output=True, check=False)
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def warnings(project, commit, paths):
    """For each hunk of the commit in these files, the memories that warn of it."""
    for path in paths:
        patch = git(project.repository.root, "diff", "-U0", f"{commit}^", commit, "--", path)
        for hunk in re.split(r"(?m)^@@.*\n", patch or "")[1:]:
            added, removed = ("\n".join(re.findall(rf"(?m)^[{s}](.*)", hunk)) for s in "+-")
            yield project.guard(edit=added, removed=removed, files=[path]).matches


def learn_at(project, commit):
    """A store of all that the reverts up to this commit give."""
    repository = project.repository
    for folder in (repository.path(".agents"), repository.clone_state()):
        shutil.rmtree(folder, ignore_errors=True)
    git(repository.root, "update-ref", "--no-deref", "HEAD", commit)
    drafts = project.learn(reverts=True).drafts
    project.accept_drafts(None)
    return drafts


def measure(root):
    project, counts = Project.open(root), Counter()
    commits = history.history(project.repository)
    by_name = {commit.hash[:12]: commit for commit in commits}
    for found in list(reverts.drafts(project.repository)):
        again = None if isinstance(found, Draft) else by_name.get(found.reason.split()[-1])
        if not again:
            continue
        revert = by_name[found.origin.split()[-1]]
        if git(root, "merge-base", "--is-ancestor", revert.hash, f"{again.hash}^") is None:
            continue
        if revert.hash not in {draft.key for draft in learn_at(project, f"{again.hash}^")}:
            outcome = "not drafted"
        else:
            outcome = "warned" if any(warnings(project, again.hash, again.paths)) else "missed"
        counts[outcome] += 1
        print(outcome, again.hash[:12], again.subject[:70], flush=True)
    start = f"{commits[-1].hash}~{ORDINARY_COMMITS}"
    named = {path for draft in learn_at(project, start) for path in draft.memory.paths}
    for name in git(root, "rev-list", "--no-merges", f"{start}..{commits[-1].hash}").split():
        commit = by_name[name[:12]]
        said = list(warnings(project, name, named.intersection(commit.paths)))
        counts["later hunks in their files"] += len(said)
        for first, *_ in filter(None, said):
            counts["later warnings"] += 1
            print("later warning", name[:12], first.entry.title[:50], first.basis, first.reason)
    return dict(counts)


if __name__ == "__main__":
    for source in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["ENGRAM_HOME"] = os.path.join(scratch, "home")
            git(scratch, "clone", "--shared", "--no-checkout", str(Path(source).resolve()), ".")
            print(source, measure(scratch), flush=True)
