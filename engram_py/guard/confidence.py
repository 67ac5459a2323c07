"""Which of the confidence protocol's adjustments apply to an action."""

from collections.abc import Iterator

from engram_py.actions import code
from engram_py.actions.action import Action
from engram_py.actions.gather import facts_of
from engram_py.git.files import tracked_files
from engram_py.git.repository import Repository
from engram_py.guard.judgement import Judgement
from engram_py.model.confidence import adjusted
from engram_py.model.verdict import Verdict

_TESTED = ("with tests", "has tests", "test coverage", "covered by")
_ISOLATED = ("feature flag", "feature-flag", "behind a flag", "self-contained")


def with_confidence(
    judgement: Judgement, stated: int, action: Action, repository: Repository
) -> Judgement:
    factors = [risk.category for risk in judgement.risks]
    if not {"destructive", "irreversible"}.intersection(factors):
        factors += _reassurances(action, repository)
    stopped = judgement.verdict == Verdict.ASK_HUMAN
    confidence = adjusted(stated, factors, stopped=stopped)
    if judgement.verdict == Verdict.PAUSE:
        confidence = confidence._replace(
            behaviour=f"Heed the warning first. {confidence.behaviour}"
        )
    return judgement._replace(confidence=confidence)


def _reassurances(action: Action, repository: Repository) -> Iterator[str]:
    paths = {edit.path for edit in facts_of(action, repository).edits if edit.path}
    tracked = tracked_files(repository) if paths else []
    test_names = " ".join(p.lower().rpartition("/")[2] for p in tracked if code.is_test(p))
    stems = {path.lower().rpartition("/")[2].partition(".")[0] for path in paths}
    text = action.text.lower()
    if any(words in text for words in _TESTED) or (
        stems and all(s and s in test_names for s in stems)
    ):
        yield "tested"
    if repository.is_git and paths and all(repository.relative(p) is not None for p in paths):
        yield "reversible"
    if any(words in text for words in _ISOLATED):
        yield "isolated"
