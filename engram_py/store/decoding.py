"""Text from bytes, however an editor saved them."""

import codecs
import json
import re

from engram_py.model.errors import UnreadableFile

_COLOUR_CODE = r"\x1b\[[\d;]*m"


def decode(data: bytes) -> tuple[str, bool]:
    """A file's text with LF line ends, and whether its encoding had to be guessed."""
    encoding = encoding_of(data)
    return decode_as(data, encoding), not encoding.startswith("utf")


def decode_as(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise UnreadableFile(
            "encoding",
            "the file is not text in a known encoding",
            hint="Save it as UTF-8.",
            line=data.count(b"\n", 0, error.start) + 1,
        ) from None
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").rstrip("\0\x1a")


def without_paste_marks(text: str) -> str:
    """Clean out colour codes and no-break spaces, which would hide a heading or a bullet."""
    return re.sub(_COLOUR_CODE, "", text).replace("\xa0", " ")


def unicode_encoding(data: bytes) -> str:
    """UTF-8, unless the first bytes show UTF-16 or UTF-32, as PowerShell's `>` writes."""
    return json.detect_encoding(data)


def encoding_of(data: bytes) -> str:
    encoding = unicode_encoding(data)
    if encoding != "utf-8" or _is_utf8(data):
        return encoding
    import ftfy  # slower to import than a whole query

    # ftfy's "sloppy" codec takes any byte, and would pass binary files as text.
    return codecs.lookup(ftfy.guess_bytes(data)[1].removeprefix("sloppy-")).name


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
