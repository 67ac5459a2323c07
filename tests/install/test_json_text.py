import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engram_py.install import json_text
from engram_py.model.errors import EngramError

VALUES = st.recursive(
    st.none() | st.integers() | st.text('a/*",]}\\é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text("ab"), VALUES, max_size=3), st.sampled_from([None, 2, 4, "\t"]))
def test_an_addition_looks_native_and_its_removal_restores_every_byte(document, indent):
    text = json.dumps(document, indent=indent)
    edited = json_text.with_element(text, ("x", "y"), {"z": 1})
    expected = document | {"x": {"y": [{"z": 1}]}}
    assert json.loads(edited) == expected
    assert not document or edited == json.dumps(expected, indent=indent)
    assert json_text.without(edited, ("x", "y", 0)) == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // why, "b": ]\n}\n',
        '{\r\n\t"a": 1, /* trailing */\r\n}\r\n',
        "\ufeff// head\n{\n  // only a comment\n}\n",
        '{"x": [ "http://a" /* b */ ]}',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    edited = json_text.with_element(text, ("x",), "ours")
    elements = json_text.parse(edited).value["x"]
    assert elements[-1] == "ours"
    assert json_text.without(edited, ("x", len(elements) - 1)) == text


def test_removal_never_pulls_code_into_a_comment():
    edited = json_text.without('{"a": 1, // why\n "b": 2}', ("b",))
    assert json_text.parse(edited).value == {"a": 1}


@pytest.mark.parametrize(
    "text", ["{", '{"a" 1}', '{"a": 1 "b": 2}', "{} x", "[]", "{1: 2}", "{,}", '{"a":' * 5000]
)
def test_what_is_not_a_json_object_is_refused(text):
    with pytest.raises(EngramError):
        json_text.parse(text)
