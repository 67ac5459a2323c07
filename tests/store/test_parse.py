"""Files as people really save them."""

import pytest

from engram_py.store.parse import parse_file

NAME = ".agents/memories/20260101120000_note.md"
PLAIN = (
    "---\nid: 20260101120000\ntitle: Café hours\ntopics: [db, auth]\n---\n\nLine one.\nLine two.\n"
)


def parsed(text):
    memory, findings = parse_file(NAME, text if isinstance(text, bytes) else text.encode())
    assert memory, findings
    return memory


def header(lines):
    return parsed(f"---\n{lines}\n---\n")


SAME = {
    "BOM": b"\xef\xbb\xbf" + PLAIN.encode(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "BOM and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "UTF-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE without a mark": PLAIN.encode("utf-16-be"),
    "UTF-32": PLAIN.encode("utf-32"),
    "MacRoman": PLAIN.replace("\n", "\r").encode("macroman"),
    "Windows-1252": PLAIN.encode("cp1252"),
    "leading blank lines": "\n  \n" + PLAIN,
    "no final newline": PLAIN.rstrip(),
    "other case": PLAIN.replace("title", "Title").replace("topics", "TOPICS"),
    "tags with commas": PLAIN.replace("topics: [db, auth]", "tags: db, auth"),
    "block list": PLAIN.replace(" [db, auth]", "\n  - db\n  - auth"),
    "unindented block list": PLAIN.replace(" [db, auth]", "\n- db\n- 'auth'"),
    "list over lines": PLAIN.replace("[db, auth]", "[\n  db,\n  auth,\n]"),
    "JSON list in a string": PLAIN.replace("[db, auth]", """'["db", "auth"]'"""),
    "no id": PLAIN.replace("id: 20260101120000\n", ""),
    "quoted id": PLAIN.replace("20260101120000", '"20260101120000"'),
    "comments": PLAIN.replace("auth]", "auth]  # two\n# a line").replace("hours", "hours # note"),
    "folded title": PLAIN.replace("Café hours", ">-\n  Café\n  hours"),
    "unknown keys": PLAIN.replace("title", "content: x\non: y\nmeta:\n  a: [1]\ntitle"),
    "indented field": PLAIN.replace("topics", "  topics"),
    "all indented": PLAIN.replace("id:", " id:")
    .replace("title", " title")
    .replace("topics", " topics"),
    "no space after the colon": PLAIN.replace("title: ", "title:"),
    "a NUL after a value": PLAIN.replace("hours", "hours\0"),
    "format 1": PLAIN.replace("title", "format: 1\ntitle"),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_variant_gives_the_same_memory(variant):
    assert parsed(SAME[variant]) == parsed(PLAIN)
    assert parsed(PLAIN)[:3] == ("Café hours", "Line one.\nLine two.", 20260101120000)


@pytest.mark.parametrize(
    "title",
    [
        *("Auth: drop JWT", "no", "2026-01-05", "1.10", "12:30", "0123", "#12 fix", "@scope/pkg"),
        *("[WIP] cache", "[WIP]", "`code` first", "*args are slow", "Fix issue #12 now"),
        *('"Quoted" then not', "{a} and {b}", "!important wins", "- dash", "> arrow", "100% sure"),
    ],
)
def test_an_unquoted_title_keeps_its_spelling(title):
    assert header(f"title: {title}").title == title


def test_a_hash_in_an_unquoted_title_is_warned_of():
    [finding] = parse_file(NAME, b"---\ntitle: Fix #12\n---\n")[1]
    assert (finding.severity, finding.line) == ("warning", 2)


@pytest.mark.parametrize("title", ["Plain", "YAML refuses: this"])
@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        ("status: frozen #agreed", "status", "frozen"),
        ("kind: trap #hm", "kind", "trap"),
        ("supersedes: 20250101000000 #old", "supersedes", (20250101000000,)),
        ("paths: src/a.py #main", "paths", ("src/a.py",)),
        ("triggers: package:redis #agreed", "triggers", ("package:redis",)),
        ("triggers: text:import x #noqa", "triggers", ("text:import x #noqa",)),
        ("instead: See #12 # soon", "instead", "See #12"),
        ("instead: null", "instead", ""),
        ("instead: 'null'", "instead", "null"),
        ("instead:Ask: twice", "instead", "Ask: twice"),
        ("topics: [note: slow]", "topics", ("note: slow",)),
        ('triggers: [\npackage:redis,\n"text:a"\n]', "triggers", ("package:redis", "text:a")),
        ("triggers: [package:a,\npackage:b]\nx: y", "triggers", ("package:a", "package:b")),
    ],
)
def test_a_field_reads_the_same_whether_or_not_yaml_takes_the_header(title, lines, field, value):
    memory, findings = parse_file(NAME, f"---\ntitle: {title}\n{lines}\n---\n".encode())
    assert (memory.title, getattr(memory, field), findings) == (title, value, [])


def test_valid_yaml_is_not_taken_apart_by_lines():
    assert header('title: "Two\nlines: one title"').title == "Two lines: one title"


def test_only_a_guessed_encoding_is_warned_of():
    assert parse_file(NAME, PLAIN.encode("utf-16"))[1] == []
    assert [found.code for found in parse_file(NAME, PLAIN.encode("cp1252"))[1]] == ["encoding"]


def test_list_items_keep_their_spelling():
    assert header("title: T\ntags: [no, 3.10, 0012]").topics == ("no", "3.10", "0012")
    assert header("title: T\npaths: [**/x.py, *.sql]").paths == ("**/x.py", "*.sql")
    assert header("title: T\npaths:\n  - **/x.py").paths == ("**/x.py",)
    assert header("title: T\ntriggers:\n  - text: Float").triggers == ("text:Float",)
    assert header("title: T\ntriggers: command:cut -f1,2").triggers == ("command:cut -f1,2",)


def test_the_crystal_dialect_escapes_quotes_with_a_backslash():
    assert header(r"title: 'Don\'t'").title == "Don't"
    assert header('title: T\ntopics: [a, "b, c"]').topics == ("a", "b, c")


@pytest.mark.parametrize("written", ["2026-03-04", "2026-03-04T10:00:00+02:00", "2026/3/4"])
def test_dates_with_and_without_a_zone_compare(written):
    assert header(f"title: T\nexpires: {written}").expires == "2026-03-04"


def test_a_heading_is_enough_for_a_title():
    assert parsed("# Keep it short\n\nBecause.").title == "Keep it short"


def test_the_body_keeps_its_indentation_and_rules():
    assert parsed("---\ntitle: T\n---\n\n    code\n---\nmore\n").body == "    code\n---\nmore"


def test_conflict_markers_may_be_quoted_in_a_code_block():
    assert "<<<<<<< HEAD" in parsed(PLAIN + "```\n<<<<<<< HEAD\n```\n").body


def test_a_bad_value_is_reported_and_the_memory_is_served():
    memory, [finding] = parse_file(NAME, b"---\ntitle: T\nstatus: frozn\n---\n")
    assert (memory.status, finding.line) == ("", 3)
    assert "frozen" in finding.hint


UNREADABLE = {
    "markers in the body": (PLAIN + "<<<<<<< HEAD\na\n=======\n>>>>>>> b\n", "conflict-markers", 9),
    "another id": (PLAIN.replace("20260101120000", "0012"), "id-mismatch", 2),
    "a newer format": (PLAIN.replace("title", "format: 3\ntitle"), "newer-format", 3),
    "unclosed": ("---\ntitle: T\n", "frontmatter", 1),
    "no title": ("Just words.", "no-title", 1),
    "empty": ("", "no-title", 1),
    "a repeated key": ("---\ntitle: A\nTitle: B\n---\n", "repeated-key", 3),
    "an unclosed list": ("---\ntitle: A\ntopics: [a, b\n---\n", "yaml-syntax", 3),
    "a list for frontmatter": ("---\n- a\n---\n", "yaml-syntax", 2),
    "aliases": ("---\ntitle: T\na: &a [x]\nb: [*a, *a]\n---\n", "limit", 4),
    "deep nesting": (f"---\ntitle: T\na: {'[' * 30_000}{']' * 30_000}\n---\n", "limit", 3),
    "long frontmatter": (f"---\ntitle: {'x' * 70_000}\n---\n", "limit", 1),
    "a long file": (PLAIN + "x" * 2**20, "limit", 1),
}


@pytest.mark.parametrize("case", UNREADABLE)
def test_an_unreadable_file_is_named_with_its_line_and_a_remedy(case):
    text, code, line = UNREADABLE[case]
    memory, [finding] = parse_file(NAME, text.encode())
    assert memory is None
    assert (finding.code, finding.file_path, finding.line) == (code, NAME, line)
    assert finding.hint
