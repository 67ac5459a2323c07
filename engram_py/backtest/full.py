"""The whole backtest, however long it takes."""

from collections.abc import Iterator, Sequence

from engram_py.backtest.examples import failed_examples
from engram_py.backtest.files import one_per_language, tree_files
from engram_py.backtest.history import recent_commits, stops_in
from engram_py.backtest.results import Backtest, MatchingLine, ShowProgress, StoppedCommit
from engram_py.backtest.tree import matching_lines
from engram_py.cache.index import Index
from engram_py.git.repository import Repository
from engram_py.guard.rules import structure
from engram_py.guard.verdict import PAST
from engram_py.model.entry import Entry
from engram_py.model.errors import EngramError, EnvironmentProblem
from engram_py.model.memory import Memory
from engram_py.model.triggers import Trigger
from engram_py.recall.refs import find_one
from engram_py.store.config import Config


def examples_tested(
    index: Index,
    repository: Repository,
    config: Config,
    refs: Sequence[str | int],
    progress: ShowProgress,
) -> list[Backtest]:
    """The part that needs the cache. Without `refs`, every memory in force that has rules."""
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
    for memory, line in matching_lines(repository, memories, progress("Files", files)):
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
            warnings=list(_warnings(test.entry.memory, files)),
        )
        for test in tests
    ]


def _warnings(memory: Memory, files: Sequence[str]) -> Iterator[str]:
    triggers = [t for t in map(Trigger.parse, memory.triggers) if t.type == "code"]
    languages = one_per_language(memory, files) if triggers else {}
    for trigger in triggers:
        if not languages:
            yield f"{trigger} matches nothing: its paths hold no language that ast-grep reads."
        elif not any(structure.is_code(trigger.pattern, language) for language in languages):
            yield (
                f"{trigger} is not one piece of {next(iter(languages))} code. A trigger is read "
                "as one line, so write an expression or statement that fits one, or use text:."
            )


def _chosen(index: Index, refs: Sequence[str | int]) -> list[Entry]:
    if refs:
        named = (find_one(index, ref, to_read=True) for ref in refs)
        entries = list({entry.file_path: entry for entry in named}.values())
    else:
        entries = [e for e in index.entries() if e.memory.has_rules and e.status not in PAST]
    for entry in entries:
        needs_extra = any(trigger.startswith("code:") for trigger in entry.memory.triggers)
        if needs_extra and not structure.is_available():
            message = f"the code: triggers of #{entry.id} cannot be tested without ast-grep"
            raise EnvironmentProblem(message, hint=structure.INSTALL_HINT)
    return entries
