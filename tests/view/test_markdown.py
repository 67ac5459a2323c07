from html import escape

import pytest

from engram_py.view.markdown import body_html


@pytest.mark.parametrize("address", ["https://example.com/a", "HTTP://example.com", "mailto:a@b.c"])
def test_web_and_mail_links_are_kept(address):
    assert f'<a href="{address}"' in body_html(f"[there]({address})")


@pytest.mark.parametrize(
    "address",
    ["javascript:x()", "JaVa&#115;cript:x()", "data:text/html,x", "file:///a", "//a.invalid", "#a"],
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
    ],
)
def test_other_angle_brackets_are_words(body):
    assert escape(body) in body_html(body)
