"""Every simple command that tree-sitter finds in a script, our parser finds too."""

from collections import Counter

import pytest
import tree_sitter_bash
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tree_sitter import Language, Parser

from engram_py.actions import shell

PARSER = Parser(Language(tree_sitter_bash.language()))
ARGUMENTS = [
    *("", "x", "'a; b'", '"it\'s"', '"a \\" b"', "$'it\\'s'", "a\\;b", "\\\n x", "a#b", "2>&1"),
    *("${x:-a b}", "${#x}", "${x%%;*}", "$((1 << 2))", "\"(\" ')'", "> out", "<<< 'a b'", "{a,b}"),
]
# Each @ stands for a script.
FORMS = [
    *("@; @", "@ && @", "@ || @", "@ | @", "@\n@", "@ & @", "( @ )", "{ @; }", "# it's\n@"),
    *("if @; then @; else @; fi", "while @; do @; done", "for x in a b; do @; done"),
    *("for ((i = 0; i < 2; i++)); do @; done", "case $x in a|b) @;; (c) @;; *) @\nesac"),
    *("f() { @; }", "function f { @; }", "function f() { @; }", "x=$( @ )", "x=(a $( @ ))"),
    *('outer "$( @ )"', "outer <( @ )", 'outer "${x:-$( @ )}"', "outer ${x:-$( @ )}"),
    *("[[ a < b && -n $( @ ) ]]", "(( x << 2 )); @", "cat <<'END'\nit's (\nEND\n@"),
]


@st.composite
def scripts(draw, depth=3):
    if not depth or not draw(st.integers(0, 3)):
        return f"run{draw(st.integers(0, 99))} {draw(st.sampled_from(ARGUMENTS))}"
    first, *rest = draw(st.sampled_from(FORMS)).split("@")
    return first + "".join(draw(scripts(depth - 1)) + text for text in rest)


def programs_under(node):
    if node.type == "command_name" and node.children[0].type == "word":
        yield node.text.decode()
    for child in node.children:
        yield from programs_under(child)


def missed(script):
    ours = Counter()
    for simple in shell.parse(script, shell.Allowance()):
        ours.update([word for word in simple.words if "=" not in word][:1])
    return Counter(programs_under(PARSER.parse(script.encode()).root_node)) - ours


@pytest.mark.parametrize(
    "script",
    [
        "echo $'it\\'s'; pip install redis",
        'a "$(case x in y) b;; esac)"; c',
        "a <<END | b\n$(c)\nEND\nd",
        "a <<-END\n\tit's\n\tEND\nb",
        'a "$(cat <<\'END\'\n"it\'s" :)\nEND\n)" && b',
        "a `b` $(( $(c) + 1 )); d",
        "X=1 a |& b; ! c",
        "until a; do b; done < <(c)",
        "a ${x:-${y:-$(b)}}; c",
        'a "$(b "$(c \')\')")"; d',
    ],
)
def test_written_scripts(script):
    assert not missed(script)


@settings(max_examples=500)
@given(scripts())
def test_generated_scripts(script):
    assume(not PARSER.parse(script.encode()).root_node.has_error)
    assert not missed(script)
