from pathlib import Path

import pytest

from tests.view import browsers
from tests.view.page import DESKTOP, Page
from tests.view.shop import CENTS, POSTGRES, REDIS


@pytest.fixture(scope="session", params=browsers.PROGRAMS)
def browser(request, tmp_path_factory):
    name = request.param
    if not browsers.is_installed(name):
        pytest.skip(f"needs {name} and {browsers.PROGRAMS[name]} on PATH")
    pytest.importorskip("selenium", reason="needs the selenium package")
    with browsers.start(name, tmp_path_factory.mktemp(name)) as running:
        yield running


@pytest.fixture
def view(browser):
    """Opens a repository's page. A script error or a policy violation fails the test."""

    def open_page(repo, *words, at="", size=DESKTOP):
        page.open(Path(repo.json("view", *words)["file_path"]).as_uri() + at, size)
        return page

    page = Page(browser)
    handler = browser.script.add_javascript_error_handler(page.errors.append)
    page.complaints()
    yield open_page
    browser.script.remove_javascript_error_handler(handler)
    assert page.complaints() == []


@pytest.fixture
def shop(repo):
    repo.memory(REDIS, "Sessions in Redis", "Fast.", topics=["auth"])
    repo.memory(CENTS, "Money is cents", "Floats fail.", kind="constraint", status="frozen")
    repo.memory(POSTGRES, "Sessions in Postgres", "**Fewer** parts.", supersedes=[REDIS])
    repo.memory(
        20240320090000,
        "Café queue",
        "It lost sessions & jobs.",
        kind="attempt",
        topics=["auth"],
        instead="Poll",
    )
    repo.commit()
    return repo
