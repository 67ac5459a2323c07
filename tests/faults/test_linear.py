"""No reader of a stranger's text may be quadratic.

Each gets one short piece repeated until quadratic work would take minutes, where linear work takes
a fraction of a second. The limit is in CPU time, and only tells a hang.
"""

import random
import signal
from contextlib import suppress

import pytest

from engram_py.hosts.base import SHELL, Said, ToolCall, Used
from engram_py.importers.adr.document import parse_document
from engram_py.learn.rules_files import rules_files
from engram_py.learn.work import observe
from engram_py.model import prose
from engram_py.model.errors import EngramError
from engram_py.model.memory import Memory
from engram_py.model.quotes import state_in
from engram_py.model.rule_places import imported_paths
from engram_py.store.parse import parse_file
from engram_py.store.secrets import redacted

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a CPU timer")

PIECES = [*"\n \t-*#`>[(<:=\"'.a1/\\_|~@", "\r\n", "```", "<!--", "key", "error", "http://", "No, "]
OPENINGS = ["", "---\n", "---\ntitle: a\n---\n", "error: ", "Remember "]
CHARACTERS, HANG_SECONDS = 100_000, 15


def texts():
    chance = random.Random(7)
    units = ["\n", " ", "   \n", "a"]
    units += ["".join(chance.choices(PIECES, k=chance.randint(1, 3))) for _ in range(25)]
    for unit in units:
        yield chance.choice(OPENINGS) + unit * (CHARACTERS // len(unit)) + "x"


def read_prompt(repo, text):
    observe(repo.project.repository, [], Said(text))
    repo.project.related(text)


def read_output(repo, text):
    used = Used(ToolCall(SHELL, {"command": "make"}), str(repo.root), True, text)
    observe(repo.project.repository, [], used)
    repo.project.explain_failure("make", text)


def read_memory(repo, text):
    parse_file("20260101000000_a.md", text.encode())
    prose.gist(text, 200)
    prose.sections(text)


def read_rules(repo, text):
    repo.write("AGENTS.md", text)
    list(rules_files(repo.project.repository))
    imported_paths(text)
    state_in(Memory("A rule", quote="Never log a key."), text, "")


def read_record(repo, text):
    parse_document(text, {})


def read_for_secrets(repo, text):
    redacted(text)


@pytest.mark.parametrize(
    "read", [read_prompt, read_output, read_memory, read_rules, read_record, read_for_secrets]
)
def test_a_reader_ends_on_repetitive_text(repo, read):
    repo.memory(20260101000000, "A trap", 'Symptom: "error: no such key in table"', kind="trap")
    hung = []

    def give_up(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, give_up)
    for text in texts():
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            with suppress(EngramError):
                read(repo, text)
        except TimeoutError:
            hung.append(text[:40])
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, before)
    assert hung == []
