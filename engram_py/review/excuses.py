"""Commits that are exempt from a rule: by a trailer, or because a bot made them."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from engram_py.actions.commits import edits_of
from engram_py.git.changes import changes
from engram_py.git.command import run_git, split_records
from engram_py.git.objects import Objects
from engram_py.git.repository import Repository
from engram_py.guard.rules.exceptions import allowances_in_message
from engram_py.guard.rules.firing import Allowance, Firing, Setting
from engram_py.guard.rules.matcher import match


class Commit(NamedTuple):
    hash: str
    parent: str
    # A name and an address.
    author: tuple[str, str]
    allowances: list[Allowance]

    def is_by(self, authors: Sequence[str]) -> bool:
        # The brackets of `dependabot[bot]` are no set of characters.
        globs = [author.lower().replace("[", "[[]") for author in authors]
        return any(fnmatchcase(name.lower(), glob) for name in self.author for glob in globs)

    def allowance_for(self, firing: Firing) -> Allowance | None:
        own = (one for one in self.allowances if one.memory_id == firing.memory.id)
        return next(own, None) if firing.is_about_the_commit else None


def commits_in(repository: Repository, *revisions: str) -> list[Commit]:
    """Without merges, which only repeat what they bring."""
    layout = "--format=%H%n%P%n%an%n%ae%n%B"
    commits = []
    for record in split_records(
        run_git(repository, "log", "-z", "--no-merges", layout, *revisions, "--")
    ):
        name, parent, author, address, message = record.split("\n", 4)
        commits.append(Commit(name, parent, (author, address), allowances_in_message(message)))
    return commits


def by_commit(
    objects: Objects, firings: Sequence[Firing], commits: Sequence[Commit], setting: Setting
) -> Iterator[tuple[Commit, Firing]]:
    """Yield what each commit fires on its own, of these firings' memories."""
    memories = list(dict.fromkeys(firing.memory for firing in firings))
    paths = {firing.path for firing in firings}
    for commit in commits:
        files = changes(objects.repository, commit.parent or None, commit.hash)
        edits = edits_of(objects, (f for f in files if f.path in paths or f.old_path in paths))
        for firing in match(objects.repository, memories, edits, setting).firings:
            yield commit, firing


def place_of(firing: Firing) -> tuple[str, ...]:
    """Return a key to compare firings by, without the line if the trigger is about a commit."""
    return firing.key[:3] if firing.is_about_the_commit else firing.key


def excused(
    objects: Objects,
    firings: Sequence[Firing],
    commits: Sequence[Commit],
    setting: Setting,
    skipped_authors: Sequence[str],
) -> Iterator[Firing]:
    """Yield the firings, dropping those that only bots caused and attaching trailer exceptions."""
    if not firings or not any(c.allowances or c.is_by(skipped_authors) for c in commits):
        yield from firings
        return
    by_bots, plain, allowed = set(), set(), {}
    for commit, firing in by_commit(objects, firings, commits, setting):
        if commit.is_by(skipped_authors):
            by_bots.add(place_of(firing))
        elif allowance := commit.allowance_for(firing):
            allowed[place_of(firing)] = allowance
        else:
            plain.add(place_of(firing))
    for firing in firings:
        place = place_of(firing)
        if place not in plain and place in allowed:
            yield firing._replace(allowance=allowed[place])
        elif place in plain or place not in by_bots:
            yield firing
