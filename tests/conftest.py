import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repo import Repo
from tests.support.sealing import seal

# Neither chance nor a busy machine may decide a property test.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def sealed(tmp_path, tmp_path_factory, monkeypatch):
    """Returns the test's own home folder."""
    home = tmp_path_factory.mktemp("home")
    with mock.patch.dict(os.environ):
        seal(home)
        os.environ["GIT_CEILING_DIRECTORIES"] = str(tmp_path.resolve().parent)
        monkeypatch.chdir(tmp_path)
        yield home
        monkeypatch.undo()


@pytest.fixture
def repo(tmp_path):
    """A repository with one empty commit on main."""
    scratch = Repo.create(tmp_path / "repo")
    scratch.commit("Start")
    return scratch
