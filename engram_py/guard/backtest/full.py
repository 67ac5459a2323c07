"""The whole backtest, however long it takes."""

from collections.abc import Iterator, Sequence

from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.backtest.examples import failed_examples
from engram_py.guard.backtest.files import one_per_language, tree_files
from engram_py.guard.backtest.reach import matching_lines, recent_commits, stops_in
from engram_py.guard.backtest.results import Backtest, MatchingLine, ShowProgress, StoppedCommit
from engram_py.guard.rules import structure
from engram_py.guard.rules.firing import Unchecked
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.triggers import Trigger, readable
from engram_py.recall.refs import find_one
from engram_py.store.config import Config

NOTHING_EXACT = (
    "it has no trigger, so nothing exact would catch its examples, and `check` would not."
)


def examples_tested(
    index: Index,
    repository: Repository,
    config: Config,
    refs: Sequence[str | int],
    progress: ShowProgress,
) -> list[Backtest]:
    """Test the examples of `refs`, or of every memory in force that has rules.

    This is the only stage of a backtest that needs the cache.
    """
    return [
        Backtest(entry, failed_examples(index, repository, config, entry))
        for entry in progress("Examples", _chosen(index, refs))
    ]


def with_tree_and_history(
    repository: Repository, tests: Sequence[Backtest], most_commits: int, progress: ShowProgress
) -> list[Backtest]:
    if most_commits < 0:
        raise EngramError("the number of commits is negative", hint="Give 0 or more.")
    memories = [test.entry.memory for test in tests if test.entry.memory.triggers]
    lines: dict[Memory, list[MatchingLine]] = {test.entry.memory: [] for test in tests}
    files = tree_files(repository) if memories else []
    matching, unchecked = matching_lines(repository, memories, progress("Files", files))
    for memory, line in matching:
        lines[memory].append(line)
    stopped: dict[Memory, list[StoppedCommit]] = {test.entry.memory: [] for test in tests}
    commits = recent_commits(repository, most_commits) if memories else []
    for stops in stops_in(repository, memories, progress("Commits", commits)):
        for memory, stop in stops:
            stopped[memory].append(stop)
    return [
        test._replace(
            lines=lines[test.entry.memory],
            commits=stopped[test.entry.memory],
            commits_tested=len(commits),
            warnings=list(_warnings(test.entry.memory, files, unchecked)),
        )
        for test in tests
    ]


def _warnings(memory: Memory, files: Sequence[str], unchecked: list[Unchecked]) -> Iterator[str]:
    if memory.against and not memory.guard_triggers:
        yield NOTHING_EXACT
    for one in unchecked:
        if one.memory.file_path == memory.file_path:
            yield f"{readable(one.trigger)} is unchecked in {one.path}: {one.why}."
    for written in memory.triggers:
        if (trigger := Trigger.parse(written)).type == "code":
            faults = [structure.fault_in(trigger, name) for name in one_per_language(memory, files)]
            if not faults:
                yield f"{readable(written)} matches nothing: ast-grep reads no file in its paths."
            elif all(faults):
                yield f"{readable(written)} {faults[0]}. Write one statement, or use regex:."


def _chosen(index: Index, refs: Sequence[str | int]) -> list[Entry]:
    if refs:
        named = (find_one(index, ref, to_read=True) for ref in refs)
        entries = list({entry.file_path: entry for entry in named}.values())
    else:
        entries = [e for e in index.entries() if e.memory.has_rules and e.in_force]
    return entries
