"""Drafts from AGENTS.md and its kin: one for each rule."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from engram_py.cache import access
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.rules.finding import RulesFile, rules_files
from engram_py.learn.rules.splitting import Rule, split_rules
from engram_py.learn.rules.triggers import allowed_examples, forbidden_triggers
from engram_py.learn.rules.wording import plain
from engram_py.model.entry import Entry
from engram_py.model.memory import Memory
from engram_py.model.rule_places import RULES_SOURCE
from engram_py.record.trial import passing_triggers
from engram_py.store.sparse import is_left_out

_HASH_CHARACTERS = 12
# The share of their words that a rule and its rewording have in common.
_SAME_RULE = 0.5


def drafts(repository: Repository, paths: Sequence[str] = ()) -> Iterable[Draft | Skipped]:
    """`paths` are files or folders, from the root. A named file is read whatever its name."""
    found = list(_read(repository, paths))
    rules = [one for one in found if isinstance(one, Draft)]
    learned = access.read(repository, learned_rules)
    rewritten = {new.key: old for old, new in outdated(repository, learned) if new}
    stored = {entry.memory.source_hash: entry.memory.source_id for entry in learned}
    seen = Inbox(repository).seen()
    fresh: list[Draft] = []
    known: list[Draft] = []
    for draft in rules:
        if old := rewritten.get(draft.key):
            draft = _superseding(draft, old)
        elif stored.get(draft.key, draft.source_id) != draft.source_id:
            continue  # it was accepted as a rewording, under another key
        # What the inbox will not take again needs no backtest.
        is_known = draft.id in seen or (draft.key in stored and not old)
        (known if is_known else fresh).append(draft)
    # The inbox is bounded, and a rule that can be enforced is worth most.
    best_first = sorted(
        _with_tested_triggers(repository, fresh), key=lambda draft: not draft.memory.triggers
    )
    return [*best_first, *known, *(one for one in found if isinstance(one, Skipped))]


def count(repository: Repository) -> tuple[int, int]:
    """The files that hold rules, and the rules in them."""
    rules = [one for one in _read(repository, ()) if isinstance(one, Draft)]
    return len({draft.memory.source for draft in rules}), len(rules)


def outdated(repository: Repository, learned: Sequence[Entry]) -> list[tuple[Entry, Draft | None]]:
    """The memories in force whose rule is no longer written so, each with its new wording."""
    live = [entry for entry in learned if entry.status not in ("superseded", "stale", "deprecated")]
    live = [entry for entry in live if not is_left_out(repository, entry.memory.source)]
    if not live:
        return []
    sources = sorted({entry.memory.source for entry in live})
    found = _read(repository, (".", *sources))
    current = {one.key: one for one in found if isinstance(one, Draft)}
    in_force = {entry.memory.source_hash for entry in live}
    unclaimed = [draft for key, draft in current.items() if key not in in_force]
    lost = [entry for entry in live if entry.memory.source_hash not in current]
    pairs = [(_likeness(e.memory, d.memory), e, d) for e in lost for d in unclaimed]
    successors: dict[int, Draft] = {}
    for likeness, entry, draft in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _SAME_RULE and draft not in successors.values():
            successors.setdefault(entry.id, draft)
    return [(entry, successors.get(entry.id)) for entry in lost]


def no_longer_written(repository: Repository, waiting: Sequence[Draft]) -> list[Draft]:
    """The drafts whose rule has changed or gone since they were drafted."""

    def missing(rules: list[Draft], paths: Sequence[str]) -> list[Draft]:
        found = _read(repository, paths) if rules else ()
        current = {one.key for one in found if isinstance(one, Draft)}
        return [draft for draft in rules if draft.memory.source_hash not in current]

    def is_from_a_file(draft: Draft) -> bool:
        return draft.source == RULES_SOURCE and bool(draft.memory.source_hash)

    left = missing([draft for draft in waiting if is_from_a_file(draft)], ())
    # Some came from a file that is read only when it is named.
    return missing(left, sorted({draft.memory.source for draft in left}))


def learned_rules(index: Index) -> list[Entry]:
    return list(index.at(index.rows_from(RULES_SOURCE)).values())


def _read(repository: Repository, paths: Sequence[str]) -> Iterator[Draft | Skipped]:
    """Without triggers. A rule that is given twice for the same files counts once."""
    scopes: dict[str, set[tuple[str, ...]]] = {}
    for file in rules_files(repository, paths):
        if isinstance(file, Skipped):
            yield file
            continue
        for rule in split_rules(file.text, is_for_people=file.is_for_people):
            given = scopes.setdefault(_words(rule.text), set())
            if given.isdisjoint([(), file.scope]):
                given.add(file.scope)
                yield _draft(file, rule)


def _draft(file: RulesFile, rule: Rule) -> Draft:
    # Neither the line nor the file is in it, so a rule that only moves stays the same rule.
    said = "\0".join((_words(rule.text), *sorted(file.scope)))
    key = hashlib.sha256(said.encode()).hexdigest()[:_HASH_CHARACTERS]
    memory = Memory(
        rule.title,
        "" if rule.text.rstrip(".") == rule.title else rule.text,
        kind="constraint",
        paths=file.scope,
        private=file.private,
        source=file.path,
        source_hash=key,
    )
    return Draft(RULES_SOURCE, key, f"{file.path}:{rule.line}", memory)


def _words(text: str) -> str:
    """The same however it is wrapped, emphasised or bulleted."""
    return plain(re.sub(r"(?m)^\s*(?:[-*+]|\d+[.)]) ", "", text)).rstrip(".")


def _text(memory: Memory) -> str:
    return memory.body or memory.title


def _likeness(old: Memory, new: Memory) -> float:
    if old.private != new.private or (old.source != new.source and old.paths != new.paths):
        return 0
    before, after = (re.findall(r"[a-z\d]+|\w", _text(one).lower()) for one in (old, new))
    # A rule that has gained a reason is mostly new words, under the same title.
    if old.title == new.title:
        return 1
    return SequenceMatcher(None, before, after, autojunk=False).ratio()


def _superseding(draft: Draft, old: Entry) -> Draft:
    """Its key names the old one, since a rule may go back to a wording that was settled before."""
    memory = draft.memory._replace(supersedes=(old.id,), pin=old.memory.pin)
    return draft._replace(key=f"{draft.key} after {old.id}", memory=memory)


def _with_tested_triggers(repository: Repository, rules: Sequence[Draft]) -> list[Draft]:
    proposed = [_with_candidates(repository, draft.memory) for draft in rules]
    return [
        draft._replace(memory=draft.memory._replace(triggers=triggers))
        for draft, triggers in zip(rules, passing_triggers(repository, proposed), strict=True)
    ]


def _with_candidates(repository: Repository, memory: Memory) -> Memory:
    triggers = [_placed(repository, memory, one) for one in forbidden_triggers(_text(memory))]
    fine = allowed_examples(_text(memory)) if triggers else []
    return memory._replace(triggers=tuple(filter(None, triggers)), fine=tuple(fine))


def _placed(repository: Repository, memory: Memory, trigger: str) -> str:
    """A rule names files from its own folder. Empty for a file outside the repository."""
    type_, _, path = trigger.partition(":")
    if type_ != "edit":
        return trigger
    folder = next((place for place in memory.places if place.endswith("/")), "")
    inside = repository.relative(path if path.startswith(folder) else posixpath.join(folder, path))
    return f"edit:{inside}" if inside else ""
