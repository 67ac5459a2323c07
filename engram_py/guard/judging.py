"""What memory says about an action, a prompt, a file or a failure."""

from collections.abc import Callable, Sequence

from engram_py.actions.action import Action, Edit, clean
from engram_py.cache.index import Filter, Index
from engram_py.git.repository import current_branch
from engram_py.guard.judgement import Judgement, Match
from engram_py.model.entry import Entry
from engram_py.model.finding import WarnedList
from engram_py.recall.checks import Checks, checked
from engram_py.recall.reader import Reader

_MOST_FAULTS = 5


def described_action(
    reader: Reader, text: str, command: str, edit: str | None, removed: str, files: Sequence[str]
) -> Action:
    paths = [reader.from_root(file) for file in files]
    if edit is None and not removed:
        return Action(text, command, [], paths, reader.start)
    edits = [Edit(path, edit or "", removed) for path in paths or [""]]
    return Action(text, command, edits, (), reader.start)


def guard(reader: Reader, action: Action, confidence: int | None) -> Judgement:
    """As `judge`, with the warnings that a hook has no time to look for."""
    judgement = judge(reader, action, warn_of_handoff=True)
    if confidence is None:
        return judgement
    from engram_py.guard.confidence import with_confidence

    return with_confidence(judgement, confidence, action, reader.repository)


def judge(
    reader: Reader,
    action: Action,
    *,
    warn_of_handoff: bool,
    has_run: Callable[[str], bool] | None = None,
) -> Judgement:
    from engram_py.guard import verdict

    repository = reader.repository

    def ask(index: Index) -> Judgement:
        found = verdict.judge(index, repository, reader.config, action, has_run)
        if warn_of_handoff and index.rows(Filter(["handoff"]), 1):
            from engram_py.recall.resume.warnings import handoff_warnings

            stale = handoff_warnings(index, repository, current_branch(repository))
            return found._replace(warnings=[*found.warnings, *stale])
        return found

    judgement = reader.read(ask)
    matches = [m._replace(entry=reader.with_citations(m.entry)) for m in judgement.matches]
    warnings = [*judgement.warnings, *(fault.brief for fault in reader.warnings[:_MOST_FAULTS])]
    judgement = judgement._replace(matches=matches, warnings=warnings)
    if reader.config.guard_other_branches:
        from engram_py.guard.other_branches import with_other_branches

        judgement = with_other_branches(judgement, repository, action, reader.patience)
    return judgement._replace(faults=tuple(reader.warnings))


def related(reader: Reader, prompt: str) -> WarnedList[Match]:
    from engram_py.guard.related import related as related_in

    text = clean(prompt)
    matches = reader.read(lambda index: related_in(index, reader.repository, reader.config, text))
    return _speaking(reader, matches)


def notes(reader: Reader, paths: Sequence[str]) -> WarnedList[Entry]:
    from engram_py.guard.notes import notes_on

    entries = reader.read(lambda index: notes_on(index, paths))
    return reader.warned_list(e for e in checked(reader.repository, entries) if e.speaks_unasked)


def explain_failure(reader: Reader, command: str, output: str) -> WarnedList[Match]:
    from engram_py.guard import failures

    matches = reader.read(lambda index: failures.explain_failure(index, command, output))
    return _speaking(reader, matches)


def _speaking(reader: Reader, matches: Sequence[Match]) -> WarnedList[Match]:
    checks = Checks(reader.repository)
    found = (match._replace(entry=checks.checked(match.entry)) for match in matches)
    return reader.warned_list(match for match in found if match.entry.speaks_unasked)
