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
