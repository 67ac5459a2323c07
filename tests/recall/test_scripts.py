from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engram_py.text.terms import derived_terms

A, B = 20260101120000, 20260102120000
FILLER = "Plain words… ﬁlling ½ a line. " * 20


@pytest.mark.parametrize(
    ("text", "query", "highlighted"),
    [
        (normalize("NFD", "배포는 금요일에"), "배포", normalize("NFD", "배포")),
        ("배포는 금요일에", normalize("NFD", "배포"), "배포"),
        ("ＡＷＳを使う", "aws", "ＡＷＳ"),
        ("AWS", "ＡＷＳ", "AWS"),
        ("ﾃﾞｰﾀﾍﾞｰｽは禁止", "データベース", "ﾃﾞｰﾀﾍﾞｰｽ"),
        ("the workﬂow", "workflow", "workﬂow"),
        ("Redis™", "redis", "Redis"),
        ("استخدام الذاكرة المؤقتة", "ذاكرة", "ذاكرة"),
        ("استخدام ذاكرة", "بالذاكره", "ذاكرة"),
        ("نُفَضِّلُ التَّشْفِيرَ دائما", "التشفير", "التَّشْفِيرَ"),
        ("نفضل التشفير", "التَّشْفِيرَ", "التشفير"),
        ("وللإعدادات", "اعدادات", "إعدادات"),
        ("نستخدم الـRedis", "redis", "Redis"),
        ("להשתמש במטמון", "מטמון", "מטמון"),
        ("להשתמש בַּמַּטְמוֹן", "המטמון", "מַּטְמוֹן"),
        ("យើងប្រើមូលដ្ឋានទិន្នន័យតែមួយ", "ទិន្នន័យ", "ទិន្នន័យ"),
        ("មូលដ្ឋាន\u200bទិន្នន័យ។", "មូលដ្ឋានទិន្នន័យ", "មូលដ្ឋាន\u200bទិន្នន័យ"),
        ("ระบบทำงานช้า", "ทำงาน", "ทำงาน"),
    ],
)
def test_a_word_is_found_as_people_type_it_and_highlighted_as_written(
    repo, text, query, highlighted
):
    repo.memory(A, "Wanted", f"{FILLER}{text} here.")
    repo.memory(B, "Other", "Prose. نص آخر. טקסט אחר. អ្នកណា")
    [entry] = repo.project.search(query)
    assert entry.title == "Wanted"
    assert [entry.passage[start:end] for start, end in entry.highlights] == [highlighted]


@pytest.mark.parametrize(
    ("text", "phrase"), [("ＡＷＳ Lambda", "AWS Lambda"), ("الذَّاكِرَة المؤقتة", "الذاكرة المؤقتة")]
)
def test_a_phrase_matches_across_spellings(repo, text, phrase):
    repo.memory(A, "Wanted", text)
    repo.memory(B, "Reversed", " then ".join(text.split()[::-1]))
    assert [entry.title for entry in repo.project.search(f'"{phrase}"')] == ["Wanted"]


def test_a_title_outranks_a_mention_whatever_is_attached(repo):
    repo.memory(A, "להשתמש במטמון", "זה מהיר יותר")
    repo.memory(B, "נושא אחר", "יש גם מטמון")
    assert repo.project.search("מטמון")[0].id == A


@given(st.text())
def test_derived_terms_stay_on_one_line(text):
    assert "\n" not in derived_terms(text)
