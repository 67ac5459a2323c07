import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engram_py import EngramError, Entry

ID = 20260101120000
BROKEN = ".agents/memories/20260101120001_broken.md"


@pytest.fixture
def project(repo):
    """HEAD is sound, and the working tree has a file that cannot be read."""
    repo.memory(ID, "Redis lost jobs", kind="rejection")
    repo.commit()
    repo.write(BROKEN, "---\ntitle: [\n---\n")
    return repo.project


def files(findings):
    return [finding.file_path for finding in findings]


def test_a_later_call_leaves_an_earlier_results_warnings(project):
    here = project.search("redis")
    committed = project.search("redis", revision="HEAD")
    assert files(here.warnings) == [BROKEN]
    assert committed.warnings == []


def test_two_threads_on_one_project_each_get_their_own_warnings(project):
    has_read, other_is_done = threading.Event(), threading.Event()

    def wait_for_the_other(_, items):
        has_read.set()
        assert other_is_done.wait(60)
        return items

    with ThreadPoolExecutor() as pool:
        paused = pool.submit(project.backtest, ID, progress=wait_for_the_other)
        assert has_read.wait(60)
        committed = project.list(revision="HEAD")
        other_is_done.set()
    assert files(paused.result().warnings) == [BROKEN]
    assert committed.warnings == []


def test_every_read_gives_its_warnings_with_its_result(project):
    calls = {"search": ["redis"], "show": [ID], "why": [ID], "changes_to": [ID], "notes": [["a"]]}
    calls |= {"related": ["redis"], "explain_failure": ["make", "error"], "draft_contexts": [[]]}
    plain = "list recent log status export validate audit overview review stats"
    calls |= dict.fromkeys([*plain.split(), "sync", "lacking_rules", "contradictions"], ())
    for name, arguments in calls.items():
        assert files(getattr(project, name)(*arguments).warnings) == [BROKEN], name
    for result in project.guard("use redis"), project.resume():
        assert files(result.faults) == [BROKEN]
        assert "broken.md" in " ".join(result.warnings)


def test_a_batch_has_the_warnings_of_its_memories(project):
    captured = project.capture([{"title": "Old news", "expires": "2020-01-01"}, {"title": "New"}])
    assert captured.warnings == ["it expired on 2020-01-01, so it is hidden already."]


@pytest.mark.parametrize(
    ("words", "code"),
    [("search redis", 0), ("list", 0), ("guard redis", 0), ("stats", 0), ("show nothing", 1)],
)
def test_a_command_prints_each_warning_once(repo, project, words, code):
    assert repo.engram(*words.split(), code=code).stderr.count("broken.md") == 1


def test_results_are_still_plain_lists_and_tuples(project):
    found, shown = project.list(), project.show(ID)
    assert isinstance(found, list) and isinstance(shown, Entry)
    assert found == [shown._replace(warnings=())]
    assert project.status()[0] == 1
    assert files(pickle.loads(pickle.dumps(shown)).warnings) == [BROKEN]


def test_an_error_has_the_warnings_of_the_call_that_failed(project):
    with pytest.raises(EngramError) as raised:
        project.show("broken")
    assert files(raised.value.warnings) == [BROKEN]
