"""Text from bytes, however an editor saved them."""

import codecs

from engram_py.model.errors import UnreadableFile

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> tuple[str, bool]:
    """The text with LF line ends, and whether its encoding had to be guessed."""
    encoding = encoding_of(data)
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
    return text.lstrip("\ufeff").rstrip("\0\x1a"), encoding == "cp1252"


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) > 3 and 0 in (data[0], data[1]):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError:
            return "cp1252"
    return "utf-8"
