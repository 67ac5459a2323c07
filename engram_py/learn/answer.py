"""Verifying an agent's answer to the brief. Valid items go to the inbox."""

import hashlib
import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from engram_py.cache.index import Index
from engram_py.guard.backtest.examples import Examples
from engram_py.guard.backtest.reach import reaches
from engram_py.learn.accepting import ANY_ID, with_matches
from engram_py.learn.draft import Draft, Skipped
from engram_py.learn.inbox import Inbox
from engram_py.learn.known import Known
from engram_py.learn.run import Learned
from engram_py.learn.sources import NOTICED, SESSIONS, Source, Sources
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.quotes import REWORDED, is_rewording, likeness, overlap, quote_of, squeezed
from engram_py.model.rule_places import RULES_SOURCE
from engram_py.model.triggers import Trigger, readable
from engram_py.recall.checks import Checks
from engram_py.record.advice import rule_advice, safe_way_warnings
from engram_py.record.recorder import Recorder
from engram_py.store.secrets import refuse_secrets
from engram_py.store.writer import prepare_state
from engram_py.text.globs import is_glob
from engram_py.text.lines import clip
from engram_py.text.markdown import fenced_lines

_MOST_ITEMS, _LONGEST_QUOTE, _SHORTEST_QUOTE = 300, 600, 4
_SECONDS_TO_BACKTEST, _COMMITS_TO_BACKTEST = 25.0, 100
_MOST_TRIES_TO_PARSE, _MOST_COMMANDS = 2000, 300


class _Settled(Exception):
    """Raised for an item that is valid but says nothing new."""


def items_in(reply: str) -> list[Any]:
    """Extract the answer's items, even from surrounding prose or a host's own JSON."""
    found: list[Any] | None = max(reversed(list(_arrays_in(reply))), key=len, default=None)
    # An empty array may be no more than a part of an answer that is broken.
    if found is None or (not found and re.search(r'"quote"\s*:', reply)):
        fault = ""
        try:
            json.JSONDecoder().raw_decode(reply, max(0, reply.find("[")))
        except (ValueError, RecursionError) as error:
            fault = f" ({error})" if "[" in reply else ""
        hint = 'Give one array, such as [{"source": ..., "quote": ..., "title": ...}].'
        raise EngramError(f"the answer holds no JSON array of objects{fault}", hint=hint)
    return found


def _is_an_item(value: object) -> bool:
    return isinstance(value, dict) and not value.keys().isdisjoint(("quote", "title", "source"))


def _arrays_in(value: object) -> Iterator[list[Any]]:
    if isinstance(value, list) and (not value or any(map(_is_an_item, value))):
        yield value
        return
    if isinstance(value, dict) and "title" not in value:
        value = [inner for inner in value.values() if inner]
    if isinstance(value, list):
        yield from (found for inner in value for found in _arrays_in(inner))
    elif isinstance(value, str):
        end = 0
        for _, start in zip(
            range(_MOST_TRIES_TO_PARSE), re.finditer(r"[\[{]", value), strict=False
        ):
            with suppress(ValueError, RecursionError):
                if start.start() >= end:
                    parsed, end = json.JSONDecoder(strict=False).raw_decode(value, start.start())
                    yield from _arrays_in(parsed)


def answer(
    recorder: Recorder, sources: Sources, items: Sequence[Any]
) -> tuple[Learned, list[Source]]:
    """Verify and draft each item, skipping refused ones. Also returns the cited sources."""
    if len(items) > _MOST_ITEMS:
        hint = "Keep only the rules that can be checked, or send it in parts."
        raise EngramError(f"the answer has over {_MOST_ITEMS} items", hint=hint)
    repository = recorder.repository
    prepare_state(repository)
    verifier = recorder.read(lambda index: _Verifier(recorder, sources, index).verify_all(items))
    memories = [draft.memory for draft in verifier.drafts.values()]
    reach = reaches(repository, memories, _SECONDS_TO_BACKTEST, _COMMITS_TO_BACKTEST)
    drafts = with_matches(list(verifier.drafts.values()), reach)
    verifier.warnings += [
        f'"{clip(memory.title, 60)}": {readable(trigger)} {found}. '
        "Reviewers let those commits in, so narrow it or make it a reminder."
        for (memory, trigger), found in reach.items()
        if found.fills_history and not Trigger.parse(trigger).remind
    ]
    for draft in drafts:
        Inbox(repository).put(draft)
    skipped = [*verifier.refused, *verifier.settled]
    learned = Learned(drafts, skipped, len(verifier.refused), verifier.warnings)
    return learned, list(verifier.cited.values())


class _Verifier:
    def __init__(self, recorder: Recorder, sources: Sources, index: Index) -> None:
        self._recorder, self._repository = recorder, recorder.repository
        self._sources, self._index = sources, index
        self._known, self._checks = Known(index, self._repository), Checks(self._repository)
        inbox = Inbox(self._repository)
        self._settled_here = inbox.seen().difference(draft.id for draft in inbox.drafts())
        self.drafts: dict[str, Draft] = {}
        self.refused: list[Skipped] = []
        self.settled: list[Skipped] = []
        self.warnings: list[str] = []
        self.cited: dict[str, Source] = {}

    def verify_all(self, items: Sequence[Any]) -> "_Verifier":
        for number, item in enumerate(items, 1):
            name = f"item {number}"
            try:
                if not isinstance(item, Mapping):
                    raise EngramError("it is not an object", hint="Give each memory as one.")
                # First of all, since a later complaint might quote the secret.
                refuse_secrets("\n".join(_texts_in(item)), self._recorder.config.secrets_allow)
                name += f' "{clip(str(item.get("title", "")), 60)}"'
                draft, source = self._verified(dict(item))
            except EngramError as error:
                self.refused.append(Skipped.because_of(error, name))
            except _Settled:
                self.settled.append(Skipped(name, "it was accepted or dismissed before"))
            else:
                self.drafts[draft.id] = draft
                self.warnings += (f"{name}: {said}" for said in self._doubts(draft.memory, source))
        return self

    def _verified(self, item: dict[str, Any]) -> tuple[Draft, Source]:
        name, quote = item.pop("source", ""), item.pop("quote", "")
        if not (isinstance(name, str) and isinstance(quote, str) and name and quote):
            hint = "Give the source's name, and a short passage of it."
            raise EngramError("it needs a source and a quote", hint=hint)
        source = self.cited[name] = self.cited.get(name) or self._sources.named(name)
        _check_quote(quote, source)
        item["kind"] = item.get("kind") or ("attempt" if source.revert else "constraint")
        memory = self._recorder.draft(self._index, item)
        memory = memory._replace(
            paths=_within(source.scope, memory.paths), private=memory.private or source.private
        )
        for field, example, reason in Examples(self._repository, memory).failures():
            hint = "Mend the trigger or the example."
            raise EngramError(
                f"the {field} example {clip(example, 80)!r} fails: {reason}", hint=hint
            )
        # What hooks and transcripts saw stays in the clone.
        if source.name not in (NOTICED, SESSIONS):
            memory = memory._replace(quote=" ".join(re.sub(r"(?m)^[ \t>]++", "", quote).split()))
        if source.revert:
            return self._of_a_revert(source.revert, source, memory), source
        return self._of_a_rule(source, memory, quote), source

    def _of_a_rule(self, source: Source, memory: Memory, quote: str) -> Draft:
        key = hashlib.sha256(
            repr((source.name, squeezed(quote), memory.title)).encode()
        ).hexdigest()
        draft = Draft(RULES_SOURCE, key, _origin(source, quote), memory)
        if source.is_file:
            memory = memory._replace(source=source.name, source_hash=source.hash)
            text = squeezed(source.text)
            if older := self._reworded(memory):
                memory = self._succeeding(older, memory)
                draft = draft._replace(key=f"{key} after {older.id}")
            elif any(overlap(quote, other, text) for other in self._known.quotes[source.name]):
                raise _Settled
        draft = draft._replace(memory=memory)
        if draft.id in self._settled_here or self._known.holds(draft):
            raise _Settled
        return draft

    def _reworded(self, memory: Memory) -> Memory | None:
        """Return the memory in force whose quoted rule this one rewords, if any."""
        older = [
            entry.memory
            for entry in self._known.learned
            if entry.status in ("active", "frozen")
            and entry.memory.private == memory.private
            and self._checks.home(entry.memory.source) == memory.source
            and self._checks.quote_state(entry.memory) == REWORDED
            and is_rewording(memory.quote, quote_of(entry.memory))
        ]
        return max(older, key=lambda one: likeness(quote_of(one), memory.quote), default=None)

    def _succeeding(self, older: Memory, memory: Memory) -> Memory:
        """Make `memory` supersede `older`, keeping old triggers that fire on no `fine` example."""
        tried = Examples(self._repository, older)
        outdated = {trigger for one in memory.fine for trigger in tried.triggers_fired(one)}
        kept = [trigger for trigger in older.triggers if trigger not in outdated]
        return memory._replace(
            supersedes=(older.id,),
            triggers=tuple(dict.fromkeys((*kept, *memory.triggers))),
            paths=memory.paths or older.paths,
            against=memory.against or (() if outdated else older.against),
            fine=memory.fine or older.fine,
            instead=memory.instead or older.instead,
            pin=older.pin,
        )

    def _of_a_revert(self, plain: Draft, source: Source, memory: Memory) -> Draft:
        """Return a revert's draft, which replaces the one drafted or accepted without a model."""
        before = [e for e in self._known.learned if e.memory.source_id == plain.source_id]
        is_dismissed = not before and (
            plain.id in self._settled_here or self._known.is_dismissed(plain)
        )
        if is_dismissed or any(e.memory.quote or e.status != "active" for e in before):
            raise _Settled
        lines = () if memory.triggers else plain.memory.against
        memory = memory._replace(
            paths=memory.paths or plain.memory.paths,
            against=tuple(dict.fromkeys((*memory.against, *lines))),
            evidence=tuple(dict.fromkeys((*plain.memory.evidence, *memory.evidence))),
            body=memory.body or plain.memory.body,
            supersedes=(*memory.supersedes, *(entry.id for entry in before)),
            source=source.name,
            source_hash=source.hash,
        )
        return plain._replace(memory=memory)

    def _doubts(self, memory: Memory, source: Source) -> Iterator[str]:
        yield from rule_advice(self._repository, memory._replace(id=ANY_ID))
        yield from safe_way_warnings(self._repository, memory)
        stopping = tuple(t for t in memory.triggers if _stops_commands(Trigger.parse(t)))
        tried = Examples(self._repository, memory._replace(triggers=stopping))
        banned = set(" ".join(memory.against).split())
        for command in _commands_in(source.text, stopping):
            # The rule itself quotes what it forbids.
            words = (word for word in command.split() if not word.startswith("<"))
            if not banned.issuperset(words) or squeezed(command) not in squeezed(memory.quote):
                for trigger in tried.triggers_fired(f"$ {command}")[:1]:
                    yield (
                        f"{readable(trigger)} would stop `{clip(command, 80)}`, which its "
                        "source quotes. Unless the source forbids that too, narrow the trigger."
                    )


def _texts_in(item: Mapping[str, Any]) -> Iterator[str]:
    """Yield each nested key and value. Escapes in a list's `str` would hide a secret's start."""
    values: list[object] = [item]
    for value in values:
        if isinstance(value, Mapping):
            values += (*value.keys(), *value.values())
        elif isinstance(value, list | tuple):
            values += value
        else:
            yield str(value)


def _stops_commands(trigger: Trigger) -> bool:
    return trigger.type in ("command", "package") and not trigger.remind and not trigger.after


def _commands_in(text: str, triggers: Sequence[str]) -> list[str]:
    """Return the text's code spans and fenced lines that might fire one of the triggers."""
    clues = [Trigger.parse(trigger).clue for trigger in triggers]
    found: list[str] = []
    for line, is_fenced in fenced_lines(text) if clues else ():
        found += [line.strip().removeprefix("$ ")] if is_fenced else re.findall("`([^`]+)`", line)
    likely = (one for one in dict.fromkeys(found) if any(clue in one.lower() for clue in clues))
    return list(likely)[:_MOST_COMMANDS]


def _check_quote(quote: str, source: Source) -> None:
    if not _SHORTEST_QUOTE <= len(squeezed(quote)) <= _LONGEST_QUOTE:
        hint = f"Quote what states the rule, in {_SHORTEST_QUOTE} to {_LONGEST_QUOTE} characters."
        raise EngramError("its quote is too short, too long or struck out", hint=hint)
    if squeezed(quote) not in squeezed(source.text):
        hint = "Copy a passage exactly, with its markup. One that is struck out does not count."
        raise EngramError(f"its quote is not in {source.name}", hint=hint)


def _origin(source: Source, quote: str) -> str:
    if not source.is_file:
        return source.name
    lines, wanted = source.text.split("\n"), squeezed(quote)
    # The last line from which the rest of the file still holds it.
    after = bisect_left(
        range(len(lines)), True, key=lambda n: wanted not in squeezed("\n".join(lines[n:]))
    )
    return f"{source.name}:{max(1, after)}"


def _within(scope: tuple[str, ...], paths: tuple[str, ...]) -> tuple[str, ...]:
    """Narrow `paths` to the source's scope, since its rules apply only there."""
    folder = (
        scope[0] if len(scope) == 1 and scope[0].endswith("/") and not is_glob(scope[0]) else ""
    )
    if all(path.startswith("!") for path in paths):
        return (*scope, *paths)

    def narrowed(path: str) -> str:
        is_anywhere = path.startswith("**") or ("/" not in path and path.startswith("*"))
        return f"{folder}**/{path.removeprefix('**/')}" if folder and is_anywhere else path

    return tuple(map(narrowed, paths))
