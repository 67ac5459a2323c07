"""From an action to a verdict. Exact rules come first, and no guess can override one."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engram_py.actions.action import Action
from engram_py.actions.effects import only_looks
from engram_py.actions.gather import Facts, facts_of
from engram_py.actions.step import Step
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.judgement import Guess, Judgement, Match
from engram_py.guard.rules import freezes, triggers
from engram_py.guard.rules.command_risks import command_risks
from engram_py.guard.rules.firing import Firing, Setting
from engram_py.guard.rules.patterns import command_matches
from engram_py.guard.rules.risk import Risk, irreversible, topic_risks
from engram_py.guard.rules.triggers import runs_in
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.triggers import Trigger, readable
from engram_py.model.verdict import Verdict
from engram_py.recall.checks import checked
from engram_py.store.config import Config
from engram_py.text.lines import clip
from engram_py.text.words import name_key, split_words

_MOST_MATCHES, _MOST_HISTORY, _MOST_NOTES, _MOST_RISKS = 5, 3, 5, 10
_MOST_READ, _MOST_PLACES = 20_000, 20
_CERTAIN = 100.0

_MOST_CANDIDATES = 200


def judge(
    index: Index,
    repository: Repository,
    config: Config,
    action: Action,
    has_run: Callable[[str], bool] | None = None,
) -> Judgement:
    """Only a hook knows `has_run`: whether a command has succeeded since the files changed."""
    _check_size(action)
    facts = facts_of(action, repository)
    # Allowing a command silences guesses and risks, and never a memory's own rule.
    not_allowed = facts._replace(steps=[s for s in facts.steps if not _is_allowed(s, config)])
    by_rule, unchecked = rule_matches(index, facts, has_run)
    notes = [entry for entry in checked(repository, _notes(index, facts)) if entry.speaks_unasked]
    found = [*guessed_matches(index, not_allowed), *_off_limits(notes, facts), *by_rule]
    eased = _eased(repository, _strongest_for_each_memory(found), is_hook=bool(has_run))
    ranked = sorted(eased, key=lambda m: (-m.verdict, -m.strength, -m.entry.id, m.entry.file_path))
    matches = [match for match in ranked if match.verdict][:_MOST_MATCHES]
    history = [match for match in ranked if not match.verdict][:_MOST_HISTORY]
    risks = [
        risk._replace(stop=risk.stop or risk.category in config.guard_stop)
        for risk in dict.fromkeys(_risks(not_allowed))
    ]
    if freezes.unfreezes(facts):
        risks.insert(0, irreversible("frozen", "it lifts a freeze, which is a person's decision"))
    risks.sort(key=lambda risk: (not risk.stop, not risk.pause))
    warned = {match.entry.file_path for match in matches}
    notes = [entry for entry in notes if entry.file_path not in warned]
    notes = notes if has_run else notes[:_MOST_NOTES]  # a hook chooses among them by its task
    return Judgement(
        matches=matches,
        history=history,
        risks=risks[:_MOST_RISKS],
        warnings=unchecked,
        notes=notes,
        unchecked=unchecked,
    )


def _strongest_for_each_memory(found: list[Match]) -> list[Match]:
    weakest_first = sorted(found, key=lambda match: (match.verdict, match.strength))
    return list({match.entry.file_path: match for match in weakest_first}.values())


def rule_matches(
    index: Index, facts: Facts, has_run: Callable[[str], bool] | None = None
) -> tuple[list[Match], list[str]]:
    """Return the matches by exact rules, and a warning for each rule that could not be checked."""
    entries = {entry.memory.file_path: entry for entry in triggers.suspects(index, facts)}
    setting = Setting(partial(_uncommitted, facts.repository), has_run)
    found = triggers.fired([entry.memory for entry in entries.values()], facts, setting, Setting())
    firings = [firing for firing in found.firings if not firing.allowance]
    matches = [_fired(entries[firing.memory.file_path], firing, firings) for firing in firings]
    unchecked = []
    for memory, trigger, path, why in found.unchecked:
        entry, place = entries[memory.file_path], f" in {path}" if path else ""
        said = f"{clip(readable(trigger), 80)} is unchecked{place}: {why}"
        if entry.is_frozen and not Trigger.parse(trigger).remind:
            matches.append(Match(entry, Verdict.ASK_HUMAN, f"its trigger {said}", 0.0, "rule"))
        elif entry.in_force:
            unchecked.append(f"#{entry.id}: {said}.")
    for entry, reason in freezes.overridden(index, facts):
        matches.append(Match(entry, Verdict.ASK_HUMAN, reason, _CERTAIN, "rule"))
    large = [edit.path or "the file" for edit in facts.edits if edit.too_large and not edit.deletes]
    unchecked[:0] = (f"the lines of {path} are unchecked: they are over 10 MB." for path in large)
    return matches, unchecked[:_MOST_MATCHES]


def _uncommitted(repository: Repository) -> Sequence[str]:
    from engram_py.git.state import uncommitted_files

    return uncommitted_files(repository)


def _fired(entry: Entry, firing: Firing, firings: Sequence[Firing]) -> Match:
    verdict = _verdict_of_trigger(entry)
    if firing.is_reminder:
        verdict = min(verdict, Verdict.READ_FIRST)
    keys = [other.key for other in firings if other.memory is firing.memory]
    reason = f"it fires the trigger {readable(firing.trigger)}"
    return Match(entry, verdict, reason, _CERTAIN, "rule", violations=keys)


def guessed_matches(index: Index, facts: Facts) -> Iterator[Match]:
    found: list[Guess] = []
    if candidates := may_be_repeated(index, facts):
        from engram_py.guard.repeats import repeats

        found += [guess for entry in candidates for guess in repeats(entry, facts)]
    proposed: list[Guess] = []
    if facts.proposals:
        from engram_py.guard.evidence.weighing import guesses

        proposed += guesses(index, facts)
    for guess in (*found, *proposed):
        if not _lost_to_a_closer_rival(guess, proposed):
            yield Match(guess.entry, _verdict_of(guess), guess.reason, guess.score, guess.basis)
        yield from _frozen_rivals(index, guess)
    yield from (match for guess in proposed for match in _successors(index, guess))


def _off_limits(notes: Sequence[Entry], facts: Facts) -> Iterator[Match]:
    for entry in notes:
        from engram_py.guard.notes import is_off_limits

        paths = (
            edit.path for edit in facts.edits[:_MOST_PLACES] if is_off_limits(entry, edit.path)
        )
        if path := next(paths, ""):
            yield Match(entry, Verdict.READ_FIRST, f"it changes {path}", 0.0, "path")


def _verdict_of(guess: Guess) -> Verdict:
    entry, memory = guess.entry, guess.entry.memory
    if not entry.in_force:
        return Verdict.PROCEED
    if entry.kind == "verification" and memory.outcome not in ("open", "regressed"):
        return Verdict.PROCEED
    # A memory with triggers or examples has said what it means.
    if guess.basis == "words" and (memory.guard_triggers or memory.against):
        return Verdict.READ_FIRST
    if entry.is_frozen:
        return Verdict.ASK_HUMAN
    if entry.kind in ("attempt", "rejection") or entry.status == "rejected":
        return Verdict.PAUSE
    return Verdict.READ_FIRST


def _verdict_of_trigger(entry: Entry) -> Verdict:
    if not entry.in_force:
        return Verdict.PROCEED
    return Verdict.ASK_HUMAN if entry.is_frozen else Verdict.PAUSE


def _eased(repository: Repository, matches: list[Match], is_hook: bool) -> Iterator[Match]:
    for match, entry in zip(matches, checked(repository, [m.entry for m in matches]), strict=True):
        verdict = min(match.verdict, Verdict.READ_FIRST) if entry.is_softened else match.verdict
        is_silent = not entry.speaks_unasked if is_hook else entry.is_withdrawn
        yield match._replace(entry=entry, verdict=Verdict.PROCEED if is_silent else verdict)


def _lost_to_a_closer_rival(guess: Guess, found: Sequence[Guess]) -> bool:
    """Whether a rejected memory matches no better than the rival that won, which shares words."""
    replaced = set(guess.entry.memory.supersedes)
    return guess.entry.status == "rejected" and any(
        other.entry.status in ("active", "frozen")
        and replaced.intersection(other.entry.memory.supersedes)
        and other.score >= guess.score
        for other in found
    )


def _frozen_rivals(index: Index, guess: Guess) -> Iterator[Match]:
    """Yield the frozen memories that a matched parked or rejected memory goes against."""
    entry = guess.entry
    opposed = (*entry.memory.supersedes, *entry.memory.conflicts_with)
    if opposed and entry.status in ("needs_review", "rejected"):
        reason = f"#{entry.id} proposed much the same, against this"
        for rule in index.named_by(entry.memory, opposed):
            if rule.status == "frozen":
                yield Match(rule, Verdict.ASK_HUMAN, reason, guess.score, guess.basis)


def _successors(index: Index, guess: Guess) -> Iterator[Match]:
    entry = guess.entry
    # An example shows what the old memory forbade, so matching one is no return to that memory.
    if entry.standing.superseded_by and guess.basis != "example":
        reason = "it returns to what this replaced"
        for successor in index.named_by(entry.memory, [entry.standing.superseded_by]):
            if successor.in_force:
                yield Match(successor, Verdict.READ_FIRST, reason, guess.score, guess.basis)


def _risks(facts: Facts) -> Iterator[Risk]:
    for step in facts.steps:
        yield from command_risks(step, facts.repository)
    if facts.proposals or facts.edits:
        from engram_py.guard.rules.text_risks import edit_risks, sentence_risks

        for clause in (clause for proposal in facts.proposals for clause in proposal.clauses):
            yield from sentence_risks(clause)
        for edit in facts.edits:
            yield from edit_risks(edit)
    yield from topic_risks(_subject_words(facts))


def _subject_words(facts: Facts) -> list[str]:
    texts = [proposal.text for proposal in facts.proposals]
    texts += [step.spellings[0] for step in facts.steps if not only_looks(step)]
    for edit in facts.edits:
        from engram_py.actions import code

        if not code.is_test(edit.path) and not code.is_prose(edit.path):
            texts += [edit.path, *code.code_lines(edit.added[:_MOST_READ])]
    return split_words(" ".join(texts)[:_MOST_READ])


def _notes(index: Index, facts: Facts) -> list[Entry]:
    if not facts.edits:
        return []
    from engram_py.guard.notes import notes_on

    return notes_on(index, [edit.path for edit in facts.edits])


def _is_allowed(step: Step, config: Config) -> bool:
    return any(command_matches(g, typed) for g in config.guard_allow for typed in step.spellings)


def _check_size(action: Action) -> None:
    if len(action.text) > limits.QUERY_CHARACTERS:
        message = f"the text is over the limit of {limits.QUERY_CHARACTERS:,} characters"
        raise EngramError(
            message, hint="Describe the action in a sentence, or pass code as --edit."
        )


def may_be_repeated(index: Index, facts: Facts) -> list[Entry]:
    """Return candidates for `repeats`. Most actions have none, which spares importing it."""
    rows = {anchor.row for anchor in index.anchors(["repeat"], set(_keys(facts)))}
    return list(index.at(sorted(rows)[-_MOST_CANDIDATES:]).values()) if rows else []


def _keys(facts: Facts) -> Iterator[str]:
    for step in facts.steps:
        yield from (f"command {step.program}", f"name {name_key(step.program)}")
        yield from (f"{kind} {run}" for run in runs_in(step.spellings[0]) for kind in ("$", "code"))
    for name in facts.packages:
        yield f"name {name_key(name)}"
        yield from (f"{kind} {run}" for run in runs_in(name) for kind in ("name", "+"))
    for edit in facts.edits:
        added = edit.added
        yield from (f"{kind} {run}" for run in runs_in(added) for kind in ("+", "code", "name"))
        yield from (
            f"name {name_key(name)}"
            for name in set(re.findall(r"\b[^\W_]++(?:[-_.][^\W_]++)++", added))
        )
        yield from (f"- {run}" for run in runs_in(edit.removed))
