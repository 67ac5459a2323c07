"""From an action to a verdict."""

from collections.abc import Iterator

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.evidence.inference import inferred
from engram_py.guard.evidence.intent import Intent, Understood, intents_of, understand
from engram_py.guard.evidence.matching import REPEATS, Bearing
from engram_py.guard.facts.action import Action
from engram_py.guard.judgement import Judgement, Match
from engram_py.guard.rules import freezes
from engram_py.guard.rules.command_risks import command_risks
from engram_py.guard.rules.risk import Risk, irreversible, topic_risks
from engram_py.model import limits
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import HIDDEN_STATUSES
from engram_py.model.verdict import Verdict
from engram_py.store.config import Config

_MOST_MATCHES = 5
_MOST_HISTORY = 3
_PAST = (*HIDDEN_STATUSES, "resolved", "needs_review")
_CERTAIN = 100.0
# Beside a strong match, a far weaker one is noise.
_WEAKEST_SHARE = 0.5


def judge(index: Index, repository: Repository, config: Config, action: Action) -> Judgement:
    _check_size(action)
    whole = understand(action.cleaned(), repository)
    # Allowing a command silences what is inferred about it, and never an explicit rule.
    steps = [
        step
        for step in whole.steps
        if not any(_allows(glob, s) for glob in config.guard_allow for s in step.spellings)
    ]
    understood = whole._replace(steps=steps)
    intents = intents_of(understood, repository)
    found = [*inferred_matches(index, intents), *triggered_matches(index, whole)]
    for entry in freezes.tampered(index, whole):
        found.append(
            Match(entry, Verdict.ASK_HUMAN, "it changes a file that holds this freeze", _CERTAIN)
        )
    best = {m.entry.file_path: m for m in sorted(found, key=lambda m: (m.verdict, m.strength))}
    ranked = sorted(best.values(), key=lambda m: (-m.strength, -m.entry.id, m.entry.file_path))
    current = sorted((m for m in ranked if m.verdict), key=lambda match: -match.verdict)
    risks = [
        risk._replace(stop=risk.stop or risk.category in config.guard_stop)
        for risk in dict.fromkeys(_risks(understood, intents, repository))
    ]
    if freezes.unfreezes(whole):
        risks.insert(0, irreversible("frozen", "it lifts a freeze, which is a person's decision"))
    history = [match for match in ranked if not match.verdict]
    return Judgement(current[:_MOST_MATCHES], history[:_MOST_HISTORY], risks[:10])


def _allows(glob: str, command: str) -> bool:
    from engram_py.guard.rules.triggers import command_matches

    return command_matches(glob, command)


def triggered_matches(index: Index, understood: Understood) -> Iterator[Match]:
    if not index.has_triggers():
        return
    from engram_py.guard.rules.triggers import fired

    for entry, firing in fired(index, understood):
        yield _match(entry, Verdict.PAUSE, f"it fires the trigger {firing.trigger}", _CERTAIN)


def _check_size(action: Action) -> None:
    if len(action.text) > limits.QUERY_CHARACTERS:
        message = f"the text is over the limit of {limits.QUERY_CHARACTERS:,} characters"
        raise EngramError(
            message, hint="Describe the action in a sentence, or pass code as --edit."
        )
    if len(action.command) + sum(len(e.added or "") for e in action.edits) > limits.PAYLOAD_BYTES:
        raise EngramError("the action is over the limit of 10 MB", hint="Check it in parts.")


def inferred_matches(index: Index, intents: list[Intent]) -> Iterator[Match]:
    found = list(inferred(index, intents))
    strongest = max((b.strength for entry, b in found if entry.status not in _PAST), default=0)
    clears_up = all(intent.leaving for intent in intents)
    for entry, bearing in found:
        if _lost_to_a_closer_rival(entry, bearing, found):
            continue
        if bearing.strength >= strongest * _WEAKEST_SHARE or entry.status in ("frozen", *_PAST):
            yield _inferred_match(entry, bearing)
        if bearing.by_content and bearing.strength >= REPEATS:
            yield from _challenged(index, entry, bearing)
        returns = bearing.by_content and bearing.strength >= 2 * REPEATS and not clears_up
        if entry.standing.superseded_by and returns:
            for successor in index.with_ids([entry.standing.superseded_by]):
                if successor.status not in _PAST:
                    yield Match(
                        successor, Verdict.READ_FIRST, "it returns to what this replaced", 1
                    )


def _lost_to_a_closer_rival(
    entry: Entry, bearing: Bearing, found: list[tuple[Entry, Bearing]]
) -> bool:
    """Rivals share most of their words, and following the winner is no return to the loser."""
    replaced = set(entry.memory.supersedes)
    return entry.status == "rejected" and any(
        other.status in ("active", "frozen")
        and replaced.intersection(other.memory.supersedes)
        and theirs.strength >= bearing.strength
        for other, theirs in found
    )


def _challenged(index: Index, entry: Entry, bearing: Bearing) -> Iterator[Match]:
    """Doing what a parked or rejected memory proposed goes against what it went against."""
    opposed = (*entry.memory.supersedes, *entry.memory.conflicts_with)
    if opposed and entry.status in ("needs_review", "rejected"):
        for rule in index.with_ids(opposed):
            if rule.status == "frozen":
                reason = f"#{entry.id} proposed much the same, against this"
                yield Match(rule, Verdict.ASK_HUMAN, reason, bearing.strength)


def _inferred_match(entry: Entry, bearing: Bearing) -> Match:
    if entry.kind == "verification" and entry.memory.outcome not in ("open", "regressed"):
        return Match(entry, Verdict.PROCEED, bearing.reason, bearing.strength)
    failed = entry.kind in ("attempt", "rejection") or entry.status == "rejected"
    repeats = failed and bearing.by_content and bearing.strength >= REPEATS
    match = _match(
        entry, Verdict.PAUSE if repeats else Verdict.READ_FIRST, bearing.reason, bearing.strength
    )
    return (
        match
        if bearing.by_content
        else match._replace(verdict=min(match.verdict, Verdict.READ_FIRST))
    )


def _match(entry: Entry, verdict: Verdict, reason: str, strength: float) -> Match:
    if entry.status in _PAST:
        verdict = Verdict.PROCEED
    elif entry.status == "frozen":
        verdict = Verdict.ASK_HUMAN
    return Match(entry, verdict, reason, strength)


def _risks(understood: Understood, intents: list[Intent], repository: Repository) -> Iterator[Risk]:
    for step in understood.steps:
        yield from command_risks(step, repository)
    if understood.proposals or understood.edits:
        from engram_py.guard.rules.text_risks import edit_risks, sentence_risks

        for clause in understood.proposals:
            yield from sentence_risks(clause)
        for edit in understood.edits:
            yield from edit_risks(edit)
    yield from topic_risks(w for i in intents if not i.minor for w in (*i.words, *i.context))
