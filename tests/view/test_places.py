"""Scrolling, returning and printing."""

import base64
import io

import pytest
from pypdf import PdfReader

from tests.view.page import DESKTOP, PAGE_DOWN, UPRIGHT
from tests.view.shop import CENTS, REDIS

FILLER = "A paragraph.\n\n" * 100


@pytest.fixture
def long(repo):
    links = f"[cents](#{CENTS}) [up](#the-start)"
    folded = "<details><summary>More</summary>Folded</details>"
    body = f"## The start\n\n{FILLER}{folded}\n\n{links}\n\n{FILLER}"
    repo.memory(REDIS, "Long", body)
    repo.memory(CENTS, "Money is cents", f"[start]({REDIS}_memory.md#the-start)")
    return repo


def top(page):
    return page.run("return document.querySelector('main').scrollTop")


def scroll_to(page, selector):
    page.run("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector)
    return top(page)


@pytest.mark.parametrize("size", [DESKTOP, UPRIGHT])
def test_back_and_reload_return_to_the_same_place(long, view, size):
    page = view(long, at=f"#{REDIS}", size=size)
    page.click("summary")
    place = scroll_to(page, ".body a")
    page.click(".body a", "cents")
    page.back()
    assert top(page) == place > 1000
    page.reload()
    assert top(page) == place
    assert page.texts("details[open]")


def test_back_finds_a_card_unfolded(repo, view):
    for n in range(40):
        repo.memory(REDIS + n, f"Record {n}")
    repo.commit()
    page = view(repo)
    page.click(".card button", "34 more")
    place = scroll_to(page, ".card li:last-child")
    page.click(".card li:last-child a")
    page.back()
    assert (len(page.texts(".card li")), top(page)) == (40, place)


def test_a_link_leads_to_a_heading(long, view):
    page = view(long, at=f"#{REDIS}")
    place = scroll_to(page, ".body a")
    page.click(".body a", "up")
    heading = top(page)
    assert 0 < heading < 300
    page.back()
    assert top(page) == place
    page.click(".body a", "cents")
    page.click(".body a", "start")
    assert (page.heading, top(page)) == ("Long", heading)


def test_keys_work_on_arrival_and_in_a_filter(long, view):
    page = view(long, at=f"#{REDIS}")
    page.press(PAGE_DOWN)
    while not top(page):  # scrolling is animated
        page.settle()
    page.run("document.getElementById('kind').focus()")
    page.press("/")
    assert page.focus_is_on("#query")


def test_a_long_memory_prints_whole(long, view):
    page = view(long, at=f"#{REDIS}")
    printed = base64.b64decode(page.browser.print_page())
    assert len(PdfReader(io.BytesIO(printed)).pages) > 3
