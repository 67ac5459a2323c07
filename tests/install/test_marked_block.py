import pytest
from hypothesis import given
from hypothesis import strategies as st

from engram_py.install.marked_block import BrokenBlock, MarkedBlock

BLOCK = MarkedBlock(b"<begin>", b"<end>")
texts = st.lists(st.sampled_from([b"a", b" ", b"\xff", b"\n", b"\r\n"])).map(b"".join)


@given(texts, st.sampled_from([None, 0, 1]))
def test_placing_is_repeatable_and_removing_undoes_it(text, after_line):
    placed = BLOCK.placed(text, [b"ours"], after_line=after_line)
    assert BLOCK.read(placed) == [b"ours"]
    assert BLOCK.placed(placed, [b"ours"], after_line=after_line) == placed
    assert BLOCK.removed(placed) == text


@pytest.mark.parametrize("text", [b"<begin>\nx\n", b"x\n<end>\n", b"<begin>\n<begin>\n<end>\n"])
def test_unpaired_markers_are_refused(text):
    with pytest.raises(BrokenBlock, match="no matching"):
        BLOCK.removed(text)
