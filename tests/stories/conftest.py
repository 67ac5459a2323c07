"""Every story runs twice: with git as it comes, and as someone has made it their own."""

import pytest

from tests.support.awkward import configure_awkwardly, link_git_directory


@pytest.fixture(autouse=True, params=["plain git", "awkward git"])
def is_awkward(request, sealed):
    if request.param == "awkward git":
        configure_awkwardly(sealed)
    return request.param == "awkward git"


@pytest.fixture
def repo(is_awkward, repo):
    if is_awkward:
        link_git_directory(repo)
    return repo
