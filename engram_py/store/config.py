"""`.agents/engram.yml`. A bad setting is reported and its default is used."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from engram_py.git.repository import Repository
from engram_py.model import limits
from engram_py.model.errors import UnreadableFile
from engram_py.model.finding import ERROR, WARNING, Finding
from engram_py.store.folder import read_regular_file
from engram_py.store.sparse import read_left_out

CONFIG_PATH = ".agents/engram.yml"
RISK_CATEGORIES = ("destructive", "irreversible", "security", "financial", "external")


class Config(NamedTuple):
    """A nested setting such as `guard.stop` is the field `guard_stop`."""

    synonyms: tuple[tuple[str, ...], ...] = ()
    stale_days: int = 21
    require_evidence: bool = False
    auto_commit: bool = False
    capture_prompt: bool = True
    capture_drafts: bool = True
    guard_stop: tuple[str, ...] = ()
    guard_allow: tuple[str, ...] = ()
    secrets_allow: tuple[str, ...] = ()
    embedder_url: str = ""
    embedder_model: str = ""
    embedder_api_key_env: str = ""
    embedder_local: bool = False
    embedder_fusion: str = "sum"
    embedder_query_prefix: str = ""
    embedder_document_prefix: str = ""
    findings: tuple[Finding, ...] = ()
    share_memories: bool = True
    share_setup: bool = True
    guard_other_branches: bool = False
    stats: bool = True
    check_skip_authors: tuple[str, ...] = ()

    @property
    def has_embedder(self) -> bool:
        return self.embedder_local or bool(self.embedder_url)


def load_config(repository: Repository) -> Config:
    if os.path.islink(repository.path(os.path.dirname(CONFIG_PATH))):
        return Config()  # reading the store reports the link
    try:
        data = read_regular_file(repository.path(CONFIG_PATH), limits.FRONTMATTER_BYTES + 1)
    except FileNotFoundError:
        data = read_left_out(repository, CONFIG_PATH, limits.FRONTMATTER_BYTES + 1) or b""
        if not data:
            return Config()
    except UnreadableFile as error:
        return _unreadable(error)
    return parse_config(data, lambda text: _load_remembered(repository, text))


def parse_config(data: bytes, load: Callable[[str], dict[str, Any]] | None = None) -> Config:
    from engram_py.store.decoding import decode

    try:
        if len(data) > limits.FRONTMATTER_BYTES:
            raise UnreadableFile("limit", "the file is over the limit of 64 KB", hint="Shorten it.")
        text = decode(data)[0]
        if all(line.lstrip()[:1] in ("", "#") for line in text.split("\n")):
            return Config()
        return _interpret((load or _load)(text), text)
    except UnreadableFile as error:
        return _unreadable(error)


def _unreadable(error: UnreadableFile) -> Config:
    message = f"{error.message}; default settings are used"
    return Config(
        findings=(Finding("config", ERROR, message, error.hint, CONFIG_PATH, error.line),)
    )


def _load(text: str) -> dict[str, Any]:
    from engram_py.store.strict_yaml import load_mapping

    return load_mapping(text)


def _load_remembered(repository: Repository, text: str) -> dict[str, Any]:
    """Keeps the parsed form beside the cache, so that a query need not import YAML."""
    path = repository.worktree_state("config.json")
    with suppress(OSError, ValueError, TypeError), open(path, "rb") as file:
        source, settings = json.load(file)
        if source == text and isinstance(settings, dict):
            return settings
    from engram_py.store.atomic import write_atomically

    parsed = _load(text)
    if repository.keeps_state:
        with suppress(OSError):
            write_atomically(path, json.dumps([text, parsed]).encode())
    return parsed


def _interpret(settings: dict[str, Any], text: str) -> Config:
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if key.lower() in ("guard", "check", "secrets", "embedder") and isinstance(value, dict):
            flat |= {f"{key}.{inner}": setting for inner, setting in value.items()}
        else:
            flat[key] = value
    values, findings = {}, []
    for key, value in flat.items():
        name = key.lower().replace("-", "_")
        if value in ("", "~", "null"):
            continue
        lines = enumerate(text.split("\n"), 1)
        last = key.rpartition(".")[2]
        line = next((n for n, written in lines if written.lstrip().startswith(last)), 1)
        if name not in _SETTINGS:
            message, hint = f"unknown setting `{key}`", f"Use one of: {', '.join(_SETTINGS)}."
            findings.append(Finding("config", WARNING, message, hint, CONFIG_PATH, line))
            continue
        try:
            values[name.replace(".", "_")] = _SETTINGS[name](value)
        except ValueError as expected:
            message, hint = f"`{key}` has a bad value, so its default is used", f"Give {expected}."
            findings.append(Finding("config", ERROR, message, hint, CONFIG_PATH, line))
    return Config(**values, findings=tuple(findings))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("one line of text")
    return value.strip()


def _prefix(value: object) -> str:
    """Not stripped: the space at its end is part of what the model was trained on."""
    if not isinstance(value, str):
        raise ValueError('text in quotes, such as "query: "')
    return value


def _flag(value: object) -> bool:
    word = str(value).lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("true or false")
    return word in ("true", "yes", "on", "1")


def _days(value: object) -> int:
    if not (isinstance(value, str) and value.isdecimal() and len(value) < 7):
        raise ValueError("a whole number of days")
    return int(value)


def _texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list, such as [a, b]")
    return tuple(item.strip() for item in items if item.strip())


def _words(value: object) -> tuple[str, ...]:
    return tuple(
        word.lower() for word in _texts(value.split(",") if isinstance(value, str) else value)
    )


def _risks(value: object) -> tuple[str, ...]:
    if not set(_words(value)) <= set(RISK_CATEGORIES):
        raise ValueError(f"a list from: {', '.join(RISK_CATEGORIES)}")
    return _words(value)


def _synonyms(value: object) -> tuple[tuple[str, ...], ...]:
    if isinstance(value, dict):
        return tuple((word.lower(), *_words(others)) for word, others in value.items())
    if not isinstance(value, list):
        raise ValueError("groups of words, such as [[k8s, kubernetes]]")
    if all(isinstance(word, str) and "," not in word for word in value):
        return (_words(value),)
    return tuple(map(_words, value))


def _fusion(value: object) -> str:
    if str(value).lower() not in ("sum", "rrf"):
        raise ValueError("sum or rrf")
    return str(value).lower()


_SETTINGS: dict[str, Callable[[object], Any]] = {
    "synonyms": _synonyms,
    "stale_days": _days,
    "require_evidence": _flag,
    "auto_commit": _flag,
    "capture_prompt": _flag,
    "capture_drafts": _flag,
    "share_memories": _flag,
    "share_setup": _flag,
    "stats": _flag,
    "guard.stop": _risks,
    "guard.allow": _texts,
    "check.skip_authors": _texts,
    "guard.other_branches": _flag,
    "secrets.allow": _texts,
    "embedder.url": _text,
    "embedder.model": _text,
    "embedder.api_key_env": _text,
    "embedder.local": _flag,
    "embedder.fusion": _fusion,
    "embedder.query_prefix": _prefix,
    "embedder.document_prefix": _prefix,
}
