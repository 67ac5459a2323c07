"""Escaping, clipping and measuring untrusted text for output, and small wording helpers."""

CHARACTERS_PER_TOKEN = 4
# C0 and C1 controls drive terminals; the others reorder or break the text around them.
_CONTROLS = dict.fromkeys(
    [
        *range(0x09),
        *range(0x0B, 0x20),
        *range(0x7F, 0xA0),
        *range(0x2028, 0x202F),
        *range(0x2066, 0x206A),
    ],
    "\ufffd",
)


def inert(text: str) -> str:
    return text.translate(_CONTROLS)


def single_line(text: str) -> str:
    """Escape line breaks: a file name may hold one, and CI services obey some lines of a log."""
    return text.replace("\n", "\\n")


def one_line(text: str, width: int) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[:width] + "..."


def clip(text: str, width: int) -> str:
    """One line of at most `width` characters, cut between words."""
    line = " ".join(text[: width * 8].split())
    if len(line) <= width:
        return line
    cut = line[: width - 3]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > width // 2 else cut).rstrip(" ,;:.") + "..."


def cost(text: str) -> int:
    """Estimate size in quarter tokens. A character outside ASCII counts as a whole token."""
    wide = len(text) - len(text.encode("ascii", "ignore"))
    return len(text) + wide * (CHARACTERS_PER_TOKEN - 1)


def counted(count: int, singular: str, plural: str = "") -> str:
    if count == 1:
        return f"1 {singular}"
    return f"{count} {plural or singular + 's'}"


def capitalized(text: str) -> str:
    """Capitalize the first letter and, unlike str.capitalize, leave the others alone."""
    return text[:1].upper() + text[1:]
