"""HTML comments, found in linear time however many are left open."""

import re


def take_comments(text: str, opening: str = "") -> tuple[str, list[str]]:
    """The text without the comments that start with the pattern `opening`, and what they say."""
    # Past the last closing, every `<!--` would be searched to the end in vain.
    before, closing, rest = text.rpartition("-->")
    pieces = re.split(rf"(?s)<!--{opening}(.*?)-->", before + closing)
    return "".join(pieces[::2]) + rest, [said.strip() for said in pieces[1::2]]
