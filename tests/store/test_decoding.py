"""A file's encoding may be guessed; that of standard input or an export never is."""

import sys

import pytest

from tests.support.repo import ENGRAM


def piped(repo, data, *words, code=0):
    path = repo.write("input", data)
    return repo.run("sh", "-c", 'exec "$@" < "$0"', path, ENGRAM, *words, code=code)


@pytest.mark.parametrize("words", [["new", "T", "--body", "-"], ["capture"]])
def test_a_stray_byte_on_standard_input_is_refused_with_its_line(repo, words):
    failed = piped(repo, '[{"title": "Café",\n'.encode() + b'"body": "\xff"}]', *words, code=1)
    assert "standard input is not UTF-8 (line 2)" in failed.stderr
    assert repo.titles("log") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_on_standard_input_is_read(repo, encoding):
    piped(repo, '[{"title": "Café"}]\r\n'.encode(encoding), "capture")
    assert repo.titles("log") == ["Café"]


def test_a_line_of_an_export_that_is_not_utf8_is_named_and_never_garbled(repo):
    lines = '{"id": 20250101000000, "title": "Café"}\n{"id": 20250101000001, "title": "Tea"}\n'
    repo.write("e.jsonl", lines.encode("cp1252"))
    done = repo.engram("import", "e.jsonl")
    assert "e.jsonl:1" in done.stdout
    assert "not UTF-8" in done.stdout
    assert repo.titles("log") == ["Tea"]


def test_utf8_is_read_without_the_library_that_guesses(repo):
    script = (
        "import sys; from engram_py.store.decoding import decode; "
        "decode(b'Caf\\xc3\\xa9'); print('ftfy' in sys.modules)"
    )
    assert repo.run(sys.executable, "-c", script).stdout == "False\n"
