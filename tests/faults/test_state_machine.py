"""Whatever git and the user do, the answers are those of a plain reading of the files."""

import os
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from engram_py.model.errors import EngramError
from engram_py.store import folder
from tests.faults import oracle
from tests.support.repo import MEMORIES, Repo

SEQUENCES = int(os.environ.get("ENGRAM_EXAMPLES", "5"))
WORDS = ("walrus", "quartz", "juniper")
words = st.sampled_from(WORDS)
picks = st.integers(0, 30)
DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "not a database": lambda data: b"rubbish" * 999,
    "zeroed after the first page": lambda data: data[:4096].ljust(len(data), b"\0"),
}
tally = Counter()


def chosen(options, pick):
    return sorted(options)[pick % len(options)]


class Clone(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory(dir=".", ignore_cleanup_errors=True)
        self.here = Repo.create(Path(self.scratch.name, "first").resolve())
        self.worktrees = [self.here]
        self.branches = ["main", "side"]
        self.old_caches = []
        tally["sequences"] += 1

    def teardown(self):
        self.scratch.cleanup()

    @initialize()
    def start_with_branches_that_differ(self):
        self.record("walrus", "active", [], commit=True)
        self.here.git("switch", "-qc", "side")
        self.record("quartz", "active", [0], commit=True)
        self.here.git("switch", "-q", "main")
        self.record("juniper", "active", [0], commit=True)
        self.record("walrus", "frozen", [], commit=True)

    def store(self, worktree=None):
        private_folder = self.worktrees[0].root / ".git/engram/private"
        return oracle.read_store((worktree or self.here).root, private_folder)

    def memory_ids(self, private=True):
        store = self.store()
        return [id_ for id_ in oracle.standings(store) if private or not store[id_]["private"]]

    def file(self, pick):
        names = self.here.files()
        return self.here.root / MEMORIES / chosen(names, pick) if names else None

    @rule(
        word=words,
        status=st.sampled_from(("active", "active", "proposed", "frozen")),
        replaced=st.lists(picks, max_size=2),
        commit=st.booleans(),
        private=st.sampled_from((False, False, True)),
        expires=st.sampled_from((None, "2020-01-01", "2999-01-01")),
    )
    def record(self, word, status, replaced, commit, private=False, expires=None):
        ids = self.memory_ids(private)
        older = sorted({chosen(ids, pick) for pick in replaced if ids})
        saved = self.here.project.new(
            f"Use {word}", status=status, supersedes=older, private=private, expires=expires
        )
        assert self.store()[saved.id]["supersedes"] == older
        if commit:
            self.here.commit()

    @rule(word=words, private=st.booleans())
    def hand_off(self, word, private):
        self.here.project.handoff(f"Try {word}", private=private)

    @rule(pick=picks, word=words)
    def edit(self, pick, word):
        if path := self.file(pick):
            with path.open("a", encoding="utf-8", newline="") as file:
                file.write(f"\n{word}\n")

    @rule(pick=picks)
    def edit_keeping_size_and_time(self, pick):
        if path := self.file(pick):
            before = path.stat()
            path.write_bytes(path.read_bytes().replace(b"walrus", b"quartz"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    @rule(pick=picks)
    def delete(self, pick):
        if path := self.file(pick):
            path.unlink()

    @rule(
        pick=picks,
        status=st.sampled_from(("stale", "rejected", "frozen", "active", "disputed")),
        unfreeze=st.booleans(),
    )
    def change_status(self, pick, status, unfreeze):
        if ids := self.memory_ids():
            self.change(self.here.project.mark, chosen(ids, pick), status, unfreeze=unfreeze)

    @rule(pick=picks, unfreeze=st.booleans())
    def settle(self, pick, unfreeze):
        unsettled = [
            id_
            for id_, (status, conflicts) in oracle.standings(self.store()).items()
            if conflicts or status == "needs_review"
        ]
        if unsettled:
            self.change(
                self.here.project.resolve, chosen(unsettled, pick), "accept", unfreeze=unfreeze
            )

    def change(self, method, *arguments, unfreeze):
        """A change only adds files, and a refused one adds none."""
        before = self.store()
        try:
            added = method(*arguments, reason="It was reviewed", unfreeze=unfreeze).changes
        except EngramError:
            added = []
        after = self.store()
        assert {id_: after[id_] for id_ in before} == before
        assert after.keys() - before.keys() == {change.id for change in added}
        tally["unfreezes"] += sum(change.entry.memory.unfreeze for change in added)

    @rule()
    def commit(self):
        self.here.commit()

    @rule(pick=picks)
    def switch(self, pick):
        self.here.git("switch", chosen(self.branches, pick), code=None)

    @rule(verb=st.sampled_from(("merge", "rebase", "cherry-pick")), pick=picks)
    def combine(self, verb, pick):
        self.here.commit()
        done = self.here.run("git", verb, chosen(self.branches, pick), code=None)
        if done.returncode:
            self.check(self.here)
            self.here.git(verb, "--abort", code=None)
        tally[f"{verb} {'stopped' if done.returncode else 'done'}"] += 1

    @rule(words=st.sampled_from((("push", "--include-untracked"), ("pop",))))
    def stash(self, words):
        if self.here.run("git", "stash", *words, code=None).returncode:
            self.check(self.here)
            self.here.git("reset", "--hard")

    @rule(mode=st.sampled_from(("--hard", "--mixed")), to=st.sampled_from(("HEAD", "HEAD~")))
    def reset(self, mode, to):
        self.here.git("reset", mode, to, code=None)

    @rule(pick=picks)
    def add_or_enter_a_worktree(self, pick):
        if len(self.worktrees) < 3:
            name = f"tree{len(self.worktrees)}"
            root = self.here.root.with_name(name)
            self.here.git("worktree", "add", "-b", name, root)
            self.worktrees.append(Repo(root))
            self.branches.append(name)
        self.here = self.worktrees[pick % len(self.worktrees)]

    @rule(how=st.sampled_from(("deleted", "an old copy", *DAMAGE)))
    def damage_the_cache(self, how):
        cache = Path(self.here.project.repository.git_dir, "engram.db")
        self.old_caches.append(cache.read_bytes())
        if how == "deleted":
            cache.unlink()
        else:
            cache.write_bytes(DAMAGE.get(how, lambda _: self.old_caches[0])(self.old_caches[-1]))

    @invariant()
    def answers_match_the_files(self):
        tally["steps"] += 1
        for worktree in self.worktrees:
            self.check(worktree)

    def check(self, worktree):
        store, project = self.store(worktree), worktree.project
        standings = oracle.standings(store)
        visible = {id_ for id_, (status, _) in standings.items() if status not in oracle.HIDDEN}
        listed = [e for e in project.list(include_hidden=True) if e.kind != "change"]
        assert [
            (e.id, e.status, e.in_conflict, e.title, e.memory.body.strip()) for e in listed
        ] == [
            (id_, *standings[id_], store[id_]["title"], store[id_]["body"].strip())
            for id_ in sorted(standings, reverse=True)
        ]
        tally.update({f"saw {status}" for status, _ in standings.values()})
        tally["saw a conflict"] += any(conflicts for _, conflicts in standings.values())
        assert sorted(entry.id for entry in project.list()) == sorted(visible)
        for word in WORDS:
            found = sorted(entry.id for entry in project.search(word, limit=1000))
            assert found == sorted(id_ for id_ in visible if oracle.mentions(store[id_], word))


def test_answers_follow_the_files_through_any_sequence(monkeypatch):
    # At the usual two seconds, no file here would live long enough for its stamp to be trusted.
    monkeypatch.setattr(folder, "_SETTLE_NS", 50_000_000)
    run_state_machine_as_test(
        Clone,
        settings=settings(
            max_examples=SEQUENCES, stateful_step_count=30, suppress_health_check=list(HealthCheck)
        ),
    )
    print(dict(tally))
    assert tally["steps"] > tally["sequences"]
