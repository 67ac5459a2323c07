"""With the real model, which is downloaded. `make test-model` runs these."""

import os
import shutil
from pathlib import Path

import pytest

from engram_py.recall.semantic.settings import DEFAULT_MODEL, DEFAULT_REVISION

pytestmark = pytest.mark.model
A, B = 20260101120000, 20260102120000


@pytest.fixture
def store(repo, monkeypatch, tmp_path_factory):
    monkeypatch.setenv(
        "HF_HOME", os.environ.get("HF_HOME") or str(tmp_path_factory.getbasetemp() / "hub")
    )
    repo.memory(A, "Stop idle machines at night", "Instances that nobody uses still cost money.")
    repo.memory(B, "Dates are stored in UTC", "Albums sorted wrongly when the clocks changed.")
    repo.write(".agents/engram.yml", "embedder:\n  local: true\n")
    return repo


def test_a_paraphrase_is_found_by_name_and_from_a_folder(store, tmp_path):
    query = "shut down unneeded servers after hours"
    assert store.search(query)[0] == "Stop idle machines at night"
    [snapshot] = Path(os.environ["HF_HOME"]).glob(f"hub/*{DEFAULT_MODEL.split('/')[1]}/snapshots/*")
    assert snapshot.name == DEFAULT_REVISION
    shutil.copytree(snapshot, tmp_path / "model")
    store.write(".agents/engram.yml", f"embedder:\n  local: true\n  model: {tmp_path / 'model'}\n")
    assert "engram trust" in store.engram("search", query).stderr
    store.engram("trust")
    assert store.search(query)[0] == "Stop idle machines at night"
    assert "384 dimensions" in store.engram("doctor").stdout
