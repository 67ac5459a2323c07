"""Records that have a folder to themselves, as KEPs do."""

import os
from collections.abc import Mapping

from engram_py.importers.adr.names import is_prose, name_of, stands_for_its_folder
from engram_py.importers.sources import read_text
from engram_py.store.header import yaml_values

_METADATA_FILES = ("kep.yaml", "kep.yml", "metadata.yaml", "metadata.yml", "adr.yaml", "adr.yml")


def paths_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if not name.startswith(".")]


def holds_numbered_records(folder: str) -> bool:
    for path in paths_in(folder):
        if os.path.isdir(path):
            path = os.path.join(path, "README.md")
        elif stands_for_its_folder(path):
            continue
        if is_prose(path) and name_of(path).is_numbered and os.path.exists(path):
            return True
    return False


def metadata_beside(path: str) -> Mapping[str, object]:
    """What a file such as kep.yaml says of the record that its folder is for."""
    if not stands_for_its_folder(path):
        return {}
    for name in _METADATA_FILES:
        beside = os.path.join(os.path.dirname(path), name)
        if os.path.isfile(beside):
            return yaml_values(read_text(beside)[0])
    return {}


def is_folders_record(path: str, *, has_status: bool) -> bool:
    """Whether a README is the record that its folder is for, and not an index of others."""
    folder = os.path.dirname(path)
    if name_of(path).is_numbered:
        return has_status or not holds_numbered_records(folder)
    is_alone = not any(is_prose(other) for other in paths_in(folder) if other != path)
    return has_status and is_alone and not holds_numbered_records(folder)
