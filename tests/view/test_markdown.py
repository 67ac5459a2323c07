from html import escape

import pytest

from engram_py.view.markdown import body_html
from engram_py.view.markup import without_markup


@pytest.mark.parametrize("address", ["https://example.com/a", "HTTP://example.com"])
def test_web_links_are_kept(address):
    assert f'<a href="{address}"' in body_html(f"[there]({address})")


@pytest.mark.parametrize(
    "address",
    [
        *("javascript:x()", "JaVa&#115;cript:x()", "data:text/html,x", "file:///a"),
        *("//a.invalid", "#a", "mailto:a@b.c"),
    ],
)
def test_other_links_keep_only_their_words(address):
    html = body_html(f"[there]({address}) <{address}> [ref]\n\n[ref]: {address}")
    assert ">there</span>" in html
    assert "<a" not in html


def test_an_image_is_named_and_not_loaded():
    assert body_html("![<b>plan](https://a.invalid/x.png)") == "<p>[image: &lt;b&gt;plan]</p>\n"


def test_a_very_long_body_is_plain_text():
    assert body_html("<b>" * 40_000) == f"<pre>{'&lt;b&gt;' * 40_000}</pre>"


@pytest.mark.parametrize(
    ("body", "html"),
    [
        ("a<br>b <!-- unseen --><sup>2</sup>", "<p>a<br>b <sup>2</sup></p>"),
        ('<div id="query" class="row" style="top:0" onclick="x()">a</div>', "<div>a</div>"),
        ("<h1>a</h1>", "<h2>a</h2>"),
        ('<h2 id="query">a</h2>', '<h2 id="at-query">a</h2>'),
        ("<ul><li>a <li> b</ul>", "<ul><li>a </li><li> b</li></ul>"),
        ("<p>a", "<p>a</p>"),
        ("a <b>b </b> c", "<p>a <b>b </b> c</p>"),
        ('<p><img alt="plan" src="x.png"></p>', "<p>[image: plan]</p>"),
        ('<a href="javascript:x()">a</a>', '<p><a rel="noopener noreferrer">a</a></p>'),
        ('<a href="//a.invalid">a</a>', '<p><a rel="noopener noreferrer">a</a></p>'),
    ],
)
def test_harmless_html_is_kept(body, html):
    assert body_html(body).strip() == html


@pytest.mark.parametrize(
    "body",
    [
        "Return List<T> for <environment>.example",
        "Never add a <script> to a <table>, ever",
        "<style>p {}</style>",
        "<iframe src=x></iframe>",
        "<!-- never closed",
        "Wrap rows in <tr> and <td>",
        "<td> goes in <tr></tr>",
        "Each <li>, <dt> or <p> ends with </p>.",
        "Use <br> or <hr>, and give <img> a size",
        "Put it between <b> and </b>",
        "A stray </div> broke it",
    ],
)
def test_other_angle_brackets_are_words(body):
    assert escape(body) in body_html(body)


def test_a_tag_is_not_closed_by_code_or_by_another_tag_s_end():
    assert "(&lt;div&gt;)" in body_html("(<div>) `</div>`\n\n<div>a</div>")


def test_a_cell_keeps_its_line_breaks():
    assert "<td>b <br> c</td>" in body_html("|a|\n|-|\n|b <br> c|")


def test_a_gist_keeps_tags_that_are_words():
    text = "Wrap rows in <tr> and <td>, not `<b>a</b>`"
    assert without_markup(text) == text


@pytest.mark.parametrize(
    ("body", "html"),
    [
        ("See https://a.invalid/x_y.", '<a href="https://a.invalid/x_y"'),
        ("See setup.py or `https://a.invalid`", "See setup.py or <code>https://a.invalid</code>"),
        ("> [!NOTE]\n> Mind", '<p class="markdown-alert-title">Note</p>'),
        ("- [x] a\n- [ ] b", '<li class="done">a</li>\n<li class="to-do">b</li>'),
        ("a[^1]\n\n[^1]: b", '<sup><a href="#id=7&amp;at=fn1"'),
        ("Match ^[a-z] or [^0-9]", "Match ^[a-z] or [^0-9]"),
        ("[a](#caf%C3%A9-1)\n# Café\n# Café", '<a href="#id=7&amp;at=caf%C3%A9-1"'),
        ('[a](#B) <a name="B"></a>', '<a href="#id=7&amp;at=b"'),
    ],
)
def test_github_s_markdown_is_rendered(body, html):
    assert html in body_html(body, own_key="7")
