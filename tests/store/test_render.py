"""What we write, we read back, and so do YAML and the Crystal engram."""

import re

import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engram_py.model.errors import EngramError
from engram_py.model.fields import FIELDS, draft_from
from engram_py.model.memory import Memory
from engram_py.store.parse import parse_file, parse_memory
from engram_py.store.render import file_name, render

at_length = settings(max_examples=300)
awkward = st.text(alphabet="a b:#,[]{}'\"\\*&!|>-?%@`~=.1é缓") | st.text()
PATH = ".agents/memories/20260101120000_x.md"


def read_back(memory):
    return parse_memory(PATH, render(memory).encode())[0]._replace(file_path="")


@at_length
@given(awkward, st.lists(awkward, max_size=3), awkward | st.text(alphabet="-\n `a\r\t"))
def test_any_title_topics_and_body_round_trip(title, topics, body):
    memory = draft_from({"title": title, "topics": topics, "body": body})._replace(
        id=20260101120000
    )
    # Conflict markers are refused, and a DOS end-of-file mark is dropped.
    assume(memory.title and not re.search("<{7}|>{7}|[\0\x1a]", body))
    try:
        text = render(memory)
    except EngramError as refusal:
        assert "control character" in refusal.message
        return
    assert read_back(memory) == memory
    by_yaml = yaml.safe_load(text[4:].partition("\n---\n")[0])
    assert (by_yaml["title"], tuple(by_yaml["topics"])) == (memory.title, memory.topics)


@at_length
@given(st.binary() | awkward.map(lambda text: f"---\ntitle: T\ntopics: {text}\n---\n".encode()))
def test_any_bytes_give_a_memory_or_a_finding(data):
    memory, findings = parse_file(PATH, data)
    assert memory or findings


def test_every_field_round_trips_on_one_line():
    samples = {
        "id": 20260101120000,
        "ids": (20250101120000, 20250202120000),
        "list": ("a b", "c, d"),
        "examples": ("Use floats, for speed", '+   a = b["c"]', "- lock()"),
        "conditions": ("package:@s/a>=1.2,<2", "exists:a b.py"),
        "rules": ("command:pytest -n *", "file:a.py:3-5"),
        "triggers": ("command:pytest -n *", "text:a, b"),
        "date": "2027-01-31",
        "flag": True,
        "text": "Some: text",
    }
    values = {n: f.choices[1] if f.choices else samples[f.shape] for n, f in FIELDS.items()}
    memory = Memory(body="Body.", **values)
    assert read_back(memory) == memory
    lines = render(memory).split("---\n")[1].splitlines()
    assert [re.match(r"([a-z_]+): \S", line)[1] for line in lines] == list(FIELDS)


def test_empty_fields_are_left_out():
    assert render(Memory("Plain words", id=20260101120000)) == (
        "---\nid: 20260101120000\nkind: decision\ntitle: Plain words\n"
        "topics: []\nsupersedes: []\n---\n"
    )


@at_length
@given(st.text(max_size=400))
def test_file_names_are_short_and_valid_on_windows(title):
    name = file_name(Memory(title, id=20260101120000))
    assert re.fullmatch(r"20260101120000_[a-z0-9-]{1,60}\.md", name)
