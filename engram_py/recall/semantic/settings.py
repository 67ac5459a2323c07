"""The configured embedder, and whether this clone has agreed to it.

The configuration is committed, so a stranger's branch can change it.
"""

import ipaddress
import json
import os
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from engram_py.git.repository import Repository
from engram_py.git.state_files import read_state
from engram_py.model.errors import EngramError
from engram_py.store.atomic import write_atomically
from engram_py.store.config import Config

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The default needs no trust, so its publisher must not be able to change what is run.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TRUST_FILE = "trusted-embedder.json"


class EmbedderFailed(EngramError):
    """The embedder cannot be used, so search falls back to keywords."""


class Settings(NamedTuple):
    # Empty for the local model.
    url: str
    model: str
    api_key_env: str

    @classmethod
    def of(cls, config: Config) -> "Settings":
        if config.embedder_local:
            return cls("", config.embedder_model or DEFAULT_MODEL, "")
        return cls(config.embedder_url, config.embedder_model, config.embedder_api_key_env)

    @property
    def stays_on_machine(self) -> bool:
        with suppress(ValueError):
            host = urlsplit(self.url).hostname or ""
            # A reader and a client can disagree about where a URL with a user name leads.
            is_plain = "@" not in self.url and "\\" not in self.url
            return not self.url or (
                is_plain and (host == "localhost" or ipaddress.ip_address(host).is_loopback)
            )
        return False

    @property
    def needs_trust(self) -> bool:
        other_model = not self.url and self.model != DEFAULT_MODEL
        return other_model or bool(self.api_key_env) or not self.stays_on_machine

    def __str__(self) -> str:
        if not self.url:
            return f"run the model {self.model} on this machine"
        key = f", with the key in ${self.api_key_env}" if self.api_key_env else ""
        return f"send memories and queries to {self.url} (model {self.model}){key}"


def require_trust(repository: Repository, settings: Settings) -> None:
    if read_state(repository.clone_state(_TRUST_FILE), []) == [repository.common_dir, *settings]:
        return
    if settings.needs_trust:
        raise EmbedderFailed(
            f"the configuration would {settings}, and this clone has not agreed to that",
            hint="If you agree, run `engram trust`.",
        )


def set_trust(repository: Repository, settings: Settings | None) -> None:
    path = repository.clone_state(_TRUST_FILE)
    if settings:
        # With its own location, so that a copied folder does not bring its trust along.
        write_atomically(path, json.dumps([repository.common_dir, *settings]).encode())
    elif os.path.lexists(path):
        os.unlink(path)
