"""Which memories a prompt calls up. The cases are model-labelled."""

import pytest

from tests.benchmarks import prompts

A = 20260101120000
STORE = {
    "invoices": ("Invoice PDFs are drawn with Prawn", "Headless browsers split line items."),
    "commits": ("Commit messages start with a ticket", "Push only after review. Thanks!"),
    "pool": ("The connection pool holds five per worker", "More gave `too many clients already`."),
    "tests": ("`make test` empties the local database", "Use a throwaway one."),
    "status": ("The status page is a separate site", "It must outlive an outage."),
    "french": ("Les factures sont numérotées sans trou", "La loi exige une suite continue."),
    "chinese": ("缓存使用 Redis 保存会话", "重启后会话不能丢失。"),
    "models": ("Models are plain classes", ""),
}
LOG = "INFO served\n" * 300


@pytest.fixture
def recalled(repo):
    for n, (name, (title, body)) in enumerate(STORE.items()):
        kind, triggers = "trap" if name == "tests" else "decision", ["package:zephyr"]
        repo.memory(A + n, title, body, kind=kind, triggers=triggers * (name == "models"))
    return lambda text: [list(STORE)[m.entry.id - A] for m in repo.project.related(text)]


@pytest.mark.parametrize("prompt", ['"npm run nuke"', "“npm run nuke”\n"])
def test_a_command_in_quotation_marks_fires_its_trigger(repo, prompt):
    repo.memory(A, "Jobs were lost", kind="attempt", triggers=["command:npm run nuke"])
    assert [match.entry.id for match in repo.project.related(prompt)] == [A]


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("Why do we use Prawn?", "invoices"),
        ("thanks. Now add the logo to the invoice PDF", "invoices"),
        ("make test", "tests"),
        ('Put "paid in full" on the invoice PDF', "invoices"),
        ("sort invoice PDFs nightly", "invoices"),
        ("Kannst du Prawn durch etwas Schnelleres ersetzen?", "invoices"),
        ("add zephyr", "models"),
        ('"Why do we use Prawn?"', "invoices"),
        ('"make test"', "tests"),
        ("Peut-on supprimer des factures déjà numérotées ?", "french"),
        ("把会话缓存换成内存", "chinese"),
        pytest.param(
            f"What is this?\n{LOG}FATAL: too many clients in pool\n{LOG}", "pool", id="paste"
        ),
    ],
)
def test_a_prompt_calls_up_what_it_is_about(recalled, prompt, name):
    assert recalled(prompt) == [name]


@pytest.mark.parametrize(
    "prompt",
    [
        *("thanks, commit that", "ok push it", "yes", "looks good, continue", "git status", ""),
        *("merci, c'est parfait", "Danke, weiter so", "好的，谢谢"),
        "Fix the typo in the footer of the settings dialog",
        pytest.param("Make this shorter:\n" + "the quick brown fox\n" * 2000, id="a long paste"),
    ],
)
def test_chat_and_other_work_call_up_nothing(recalled, prompt):
    assert recalled(prompt) == []


def test_synonyms_count_as_the_word(repo, recalled):
    repo.write(".agents/engram.yml", "synonyms: [[invoice, bill]]\n")
    assert recalled("Add a logo to the bill") == ["invoices"]


def test_the_benchmark_keeps_its_rates(repo):
    answers = prompts.answers(repo)
    rows = [row for group in answers.values() for row in group]
    assert [prompt for prompt, wanted, given in rows if given and not wanted] == []
    for group in ("English", "Other languages", "Long pastes"):
        figures = prompts.figures(answers[group])
        assert figures["recall"] >= 0.9, group
        assert figures["precision"] >= 0.7, group
