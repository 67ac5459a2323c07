import pytest

from engram_py.model.verdict import Verdict

A = 20260101120000
AGAINST = [
    "Read the proxy address from the environment",
    "$ go get github.com/spf13/viper",
    "+ v, ok := os.LookupEnv(key)",
    "- settings.Validate(cfg)",
]


@pytest.mark.parametrize(
    "action",
    [
        {"text": "Read the proxy address from an environment variable"},
        {"command": "go get github.com/spf13/viper@latest"},
        {"edit": "v, ok := os.LookupEnv(name)", "files": ["a.go"]},
        {"removed": "settings.Validate(cfg)", "files": ["a.go"]},
    ],
)
@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({"kind": "constraint"}, Verdict.READ_FIRST),
        ({"kind": "attempt"}, Verdict.PAUSE),
        ({"status": "frozen"}, Verdict.ASK_HUMAN),
    ],
)
def test_an_action_like_an_example_is_warned_of(repo, action, fields, verdict):
    repo.memory(A, "One door for settings", against=AGAINST, **fields)
    (match,) = repo.project.guard(**action).matches
    assert (match.verdict, match.basis) == (verdict, "example")


@pytest.mark.parametrize(
    ("action", "fine"),
    [
        ({"text": "Put Zephyr on the slides"}, "Put Zephyr on the slides"),
        ({"command": "pip install zephyr"}, "$ pip install zephyr"),
        ({"edit": "import zephyr", "files": ["a.py"]}, "+ import zephyr"),
    ],
)
def test_a_fine_example_quiets_a_guess_and_never_a_trigger(repo, action, fine):
    repo.memory(A, "Zephyr", kind="rejection")
    assert repo.project.guard(**action).matches
    repo.engram("edit", A, f"--fine={fine}")
    assert not repo.project.guard(**action).matches
    repo.engram("edit", A, "--trigger=package:zephyr")
    assert repo.project.guard(**action).matches[0].basis == "rule"


def test_a_fine_line_does_not_excuse_the_rest_of_an_edit(repo):
    repo.memory(A, "Never use os.getenv", kind="constraint", fine=["+ settings.load(ctx)"])
    assert repo.project.guard(edit="settings.load(ctx)\nos.getenv('A')", files=["a.py"]).matches


def test_the_reason_says_when_it_is_the_removed_line_that_matches(repo):
    repo.memory(A, "One door for settings", against=AGAINST)
    (match,) = repo.project.guard(removed="settings.Validate(cfg)", files=["a.go"]).matches
    assert match.reason == "what it removes is like the example settings.Validate(cfg)"
