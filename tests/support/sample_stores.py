"""The sample stores hold invented content; crumb-kit 0.6.2 wrote the Breadcrumbs one."""

import shutil
from pathlib import Path

STORES = Path(__file__).parents[1] / "importers" / "stores"


def with_store(repo, name):
    shutil.copytree(STORES / name, repo.root, dirs_exist_ok=True)
    repo.commit()
    return repo


def replace_in(repo, name, old, new):
    text = (repo.root / name).read_text("utf-8")
    assert old in text
    repo.write(name, text.replace(old, new))
