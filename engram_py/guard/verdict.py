"""From an action to a verdict. Exact rules come first, and no guess can take one back."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.vocabulary import split_words
from engram_py.guard.evidence.weighing import Guess, guesses
from engram_py.guard.facts.action import Action
from engram_py.guard.facts.effects import only_looks
from engram_py.guard.facts.gather import Facts, facts_of
from engram_py.guard.facts.step import Step
from engram_py.guard.judgement import Judgement, Match
from engram_py.guard.rules import freezes, triggers
from engram_py.guard.rules.command_risks import command_risks
from engram_py.guard.rules.patterns import command_matches
from engram_py.guard.rules.risk import Risk, irreversible, topic_risks
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.paths import in_scope
from engram_py.model.verdict import Verdict
from engram_py.recall.retry.due import Retries
from engram_py.store.config import Config

PAST = (*HIDDEN_STATUSES, "resolved", "needs_review")
_MOST_MATCHES, _MOST_HISTORY, _MOST_NOTES, _MOST_RISKS = 5, 3, 5, 10
_MOST_READ = 20_000
_CERTAIN = 100.0


def judge(index: Index, repository: Repository, config: Config, action: Action) -> Judgement:
    _check_size(action)
    facts = facts_of(action, repository)
    # Allowing a command silences guesses and risks, and never a memory's own rule.
    doubted = facts._replace(steps=[s for s in facts.steps if not _is_allowed(s, config)])
    found = [*guessed_matches(index, doubted), *rule_matches(index, facts)]
    retries = Retries(repository)
    eased = [_eased(match, retries) for match in _strongest_for_each_memory(found)]
    ranked = sorted(eased, key=lambda m: (-m.verdict, -m.strength, -m.entry.id, m.entry.file_path))
    matches = [match for match in ranked if match.verdict][:_MOST_MATCHES]
    history = [match for match in ranked if not match.verdict][:_MOST_HISTORY]
    risks = [
        risk._replace(stop=risk.stop or risk.category in config.guard_stop)
        for risk in dict.fromkeys(_risks(doubted))
    ]
    if freezes.unfreezes(facts):
        risks.insert(0, irreversible("frozen", "it lifts a freeze, which is a person's decision"))
    risks.sort(key=lambda risk: (not risk.stop, not risk.pause))
    unchecked = _unchecked(index, facts)
    for edit in (edit for edit in facts.edits if edit.too_large):
        why = f"the change to {edit.path or 'the file'} is over the limit of 10 MB"
        unchecked.append(f"its lines are unchecked: {why}.")
        rules = [e for e in triggers.with_edit_triggers(index) if e.status == "frozen"]
        if any(in_scope(entry.memory.paths, edit.path) for entry in rules):
            risks.insert(0, Risk("unchecked", f"it is unchecked: {why}", stop=True))
    return Judgement(
        matches=matches,
        history=history,
        risks=risks[:_MOST_RISKS],
        warnings=unchecked,
        notes=[retries.checked(entry) for entry in _notes(index, facts, matches)],
        unchecked=unchecked,
    )


def _strongest_for_each_memory(found: list[Match]) -> list[Match]:
    weakest_first = sorted(found, key=lambda match: (match.verdict, match.strength))
    return list({match.entry.file_path: match for match in weakest_first}.values())


def rule_matches(index: Index, facts: Facts) -> Iterator[Match]:
    for entry, firing in triggers.fired(index, facts):
        reason = f"it fires the trigger {firing.trigger}"
        yield Match(entry, _by_status(entry, Verdict.PAUSE), reason, _CERTAIN, "rule")
    for entry in freezes.tampered(index, facts):
        reason = "it changes a file that holds this freeze"
        yield Match(entry, Verdict.ASK_HUMAN, reason, _CERTAIN, "rule")


def guessed_matches(index: Index, facts: Facts) -> Iterator[Match]:
    found = guesses(index, facts)
    for guess in found:
        if not _lost_to_a_closer_rival(guess, found):
            yield Match(guess.entry, _verdict_of(guess), guess.reason, guess.score, guess.basis)
        if guess.basis != "path":
            yield from _implied(index, guess)


def _verdict_of(guess: Guess) -> Verdict:
    entry, memory = guess.entry, guess.entry.memory
    is_settled = entry.kind == "verification" and memory.outcome not in ("open", "regressed")
    if entry.status in PAST or is_settled:
        return Verdict.PROCEED
    # A memory with triggers or examples has said what it means.
    has_rules = memory.guard_triggers or memory.against
    if guess.basis == "path" or (guess.basis == "words" and has_rules):
        return Verdict.READ_FIRST
    failed = entry.kind in ("attempt", "rejection") or entry.status == "rejected"
    return _by_status(entry, Verdict.PAUSE if failed else Verdict.READ_FIRST)


def _by_status(entry: Entry, verdict: Verdict) -> Verdict:
    if entry.status in PAST:
        return Verdict.PROCEED
    return Verdict.ASK_HUMAN if entry.status == "frozen" else verdict


def _eased(match: Match, retries: Retries) -> Match:
    """A memory whose retry is due only informs. A freeze stays a person's to lift."""
    entry = retries.checked(match.entry) if match.verdict else match.entry
    if entry.retry_due and entry.status != "frozen":
        return match._replace(entry=entry, verdict=Verdict.READ_FIRST)
    return match._replace(entry=entry)


def _lost_to_a_closer_rival(guess: Guess, found: Sequence[Guess]) -> bool:
    """Rivals share most of their words, and following the winner is no return to the loser."""
    replaced = set(guess.entry.memory.supersedes)
    return guess.entry.status == "rejected" and any(
        other.entry.status in ("active", "frozen")
        and replaced.intersection(other.entry.memory.supersedes)
        and other.score >= guess.score
        for other in found
    )


def _implied(index: Index, guess: Guess) -> Iterator[Match]:
    """Doing what a memory out of force proposed goes against the one that prevailed."""
    entry = guess.entry
    opposed = (*entry.memory.supersedes, *entry.memory.conflicts_with)
    if opposed and entry.status in ("needs_review", "rejected"):
        reason = f"#{entry.id} proposed much the same, against this"
        for rule in index.named_by(entry.memory, opposed):
            if rule.status == "frozen":
                yield Match(rule, Verdict.ASK_HUMAN, reason, guess.score, guess.basis)
    if entry.standing.superseded_by:
        reason = "it returns to what this replaced"
        for successor in index.named_by(entry.memory, [entry.standing.superseded_by]):
            if successor.status not in PAST:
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
        from engram_py.guard.facts import code

        if not code.is_test(edit.path) and not code.is_prose(edit.path):
            texts += [edit.path, *code.code_lines((edit.added or "")[:_MOST_READ])]
    return split_words(" ".join(texts)[:_MOST_READ])


def _notes(index: Index, facts: Facts, matches: Sequence[Match]) -> list[Entry]:
    if not facts.edits:
        return []
    from engram_py.guard.notes import notes_on

    warned = {match.entry.file_path for match in matches}
    notes = notes_on(index, [edit.path for edit in facts.edits])
    return [entry for entry in notes if entry.file_path not in warned][:_MOST_NOTES]


def _unchecked(index: Index, facts: Facts) -> list[str]:
    entries = [entry for entry in triggers.unchecked(index, facts) if entry.status not in PAST]
    if not entries:
        return []
    from engram_py.guard.rules.structure import INSTALL_HINT

    ids = ", ".join(f"#{entry.id}" for entry in entries[:_MOST_MATCHES])
    return [f"the code: triggers of {ids} were not checked. {INSTALL_HINT}"]


def _is_allowed(step: Step, config: Config) -> bool:
    return any(command_matches(g, typed) for g in config.guard_allow for typed in step.spellings)


def _check_size(action: Action) -> None:
    if len(action.text) > limits.QUERY_CHARACTERS:
        message = f"the text is over the limit of {limits.QUERY_CHARACTERS:,} characters"
        raise EngramError(
            message, hint="Describe the action in a sentence, or pass code as --edit."
        )
