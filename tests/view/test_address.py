import pytest

from tests.view.page import ESCAPE, SIDEWAYS, UPRIGHT
from tests.view.shop import CENTS, POSTGRES, REDIS


def shown(page):
    return page.value("query"), page.value("kind"), page.listed, page.heading


def test_back_forward_and_reload_bring_back_each_step(shop, view):
    page = view(shop)
    steps = [shown(page)]
    page.press("/", "sessions")
    assert page.address == "#q=sessions"
    steps.append(shown(page))
    page.choose("kind", "attempt")
    steps.append(shown(page))
    page.click(".row")
    steps.append(shown(page))
    assert steps[-1] == ("sessions", "attempt", ["Café queue"], "Café queue")
    page.reload()
    for step in reversed(steps[1:]):
        assert shown(page) == step
        page.back()
    for step in steps[:-1]:
        assert shown(page) == step
        page.forward()
    assert shown(page) == steps[-1]


def test_typing_faster_than_the_address_may_change_loses_nothing(shop, view):
    page = view(shop)
    page.run(
        """const box = document.getElementById("query");
        for (const letter of " ".repeat(300) + "cents") {
          box.value += letter;
          box.dispatchEvent(new Event("input"));
        }"""
    )
    assert (page.value("query").strip(), page.listed) == ("cents", ["Money is cents"])
    page.browser.execute_async_script(
        """const wait = () => (location.hash.endsWith("cents") ? arguments[0]() : setTimeout(wait));
        wait();"""
    )
    page.reload()
    assert page.listed == ["Money is cents"]


def test_a_shared_link_holds_everything(shop, view):
    page = view(shop, at=f"#q=why%20redis%3F&status=all&topic=auth&period=2024-01&id={CENTS}")
    assert shown(page) == ("why redis?", "", ["Sessions in Redis"], "Money is cents")


def test_an_id_alone_is_an_address(shop, view):
    page = view(shop, at=f"#{REDIS}")
    assert page.heading == "Sessions in Redis"
    page.click(".notice a")
    assert page.address == f"#{POSTGRES}"


@pytest.mark.parametrize("at", ["#20990101000000", "#id=20990101000000&topic=gone&x=%"])
def test_a_link_to_an_absent_memory_says_so(shop, view, at):
    page = view(shop, at=at)
    assert "There is no memory #20990101000000" in page.text(".notice")


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS, (844, 390)])
def test_on_a_phone_the_list_and_the_memory_take_turns(shop, view, size):
    page = view(shop, size=size)
    assert page.visible_height("#results") > size[1] / 2
    page.choose("period", "2024-02")
    assert page.listed == ["Money is cents"]
    page.click(".row")
    assert page.visible_height("main") > size[1] * 0.8
    assert not page.visible_height("#results")
    assert page.run("return document.documentElement.scrollWidth") == size[0]
    page.back()
    assert page.visible_height("#results")
    page.click("#switch", "Hide list")
    assert page.visible_height("#overview")
    page.click("#switch", "Show list")
    page.click(".row")
    assert page.focus_is_on("main")
    page.press(ESCAPE)
    assert page.focus_is_on(".row")
