"""A client for OpenAI-compatible embeddings endpoints."""

import json
import math
import os
import re
import time
import urllib.request
from collections.abc import Sequence
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit

from engram_py.recall.semantic.cancellation import pause, stop_if_cancelled
from engram_py.recall.semantic.settings import EmbedderFailed, Settings
from engram_py.text.lines import clip

# An idle model can take some seconds to load.
_FIRST_SECONDS, _SECONDS_PER_TEXT = 8.0, 1.0
_PAUSES = (0.5, 1.0)
_LONGEST_PAUSE = 120.0
# A text this short is not refused for its length.
_SHORTEST_SPLIT = 60
_MOST_BYTES = 64 * 1024 * 1024
_CHECK = "Check `embedder` in .agents/engram.yml, and that the server is running."

_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted", "_limit_exceeded")
_TOO_LONG = r"too (large|long)|context length"


class _Refused(EmbedderFailed):
    """The server refused a request, possibly because of its input."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses redirects, since only the configured address is trusted."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def embeddings_url(configured: str) -> str:
    """Return the embeddings URL, given a base URL or the full one."""
    try:
        parts = urlsplit(configured)
    except ValueError as error:
        raise EmbedderFailed(f"the embedder's `url` is not valid: {error}", hint=_CHECK) from None
    path = parts.path.rstrip("/")
    if path.endswith("/v1") or "embeddings" not in path.split("/"):
        path += "/embeddings"
    return parts._replace(path=path).geturl()


class Endpoint:
    def __init__(self, settings: Settings) -> None:
        if not settings.url.startswith(("http://", "https://")) or not settings.model:
            raise EmbedderFailed("the embedder needs an http(s) `url` and a `model`", hint=_CHECK)
        self._key = os.environ.get(settings.api_key_env, "").strip() if settings.api_key_env else ""
        if settings.api_key_env and not self._key:
            raise EmbedderFailed(f"${settings.api_key_env} is not set", hint="Export the key.")
        self._url = embeddings_url(settings.url)
        self._model = settings.model
        self.identity = f"{self._url} {self._model}"
        proxies = urllib.request.ProxyHandler({} if settings.stays_on_machine else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)

    def embed(self, texts: Sequence[str], prefix: str) -> list[list[float]]:
        """Embed the texts. Servers publish no limits, so refused input is retried in halves.

        A text whose every part is refused gets a vector of zeros.
        """
        try:
            return self._request([prefix + text for text in texts])
        except _Refused:
            # This raises if the server refuses everything, so that no text takes the blame.
            [sample] = self._request([prefix + "a test"])
        if len(texts) > 1:
            half = len(texts) // 2
            return self.embed(texts[:half], prefix) + self.embed(texts[half:], prefix)
        [text] = texts
        if len(text) < _SHORTEST_SPLIT:
            return [[0.0] * len(sample)]
        middle = len(text) // 2
        cut = text.rfind(" ", middle // 2, middle) + 1 or middle
        halves = self.embed([text[:cut], text[cut:]], prefix)
        return [[sum(pair) / 2 for pair in zip(*halves, strict=False)]]

    def _request(self, texts: list[str]) -> list[list[float]]:
        body = {"model": self._model, "input": texts, "encoding_format": "float"}
        seconds = _FIRST_SECONDS + _SECONDS_PER_TEXT * len(texts)
        pauses = list(_PAUSES)
        while True:
            stop_if_cancelled()
            try:
                return self._vectors(self._post(json.dumps(body).encode(), seconds), len(texts))
            except HTTPError as error:
                refusal = ErrorReply.of(error)
            except (OSError, HTTPException, ValueError) as error:
                raise self._failed(f"did not answer ({getattr(error, 'reason', error)})") from None
            answered = f"answered {refusal.status}: {refusal.text}"
            if not pauses or not refusal.is_transient:
                raise self._failed(
                    answered, _Refused if refusal.may_blame_input else EmbedderFailed
                )
            usual, asked = pauses.pop(0), refusal.retry_after
            if asked and asked > _LONGEST_PAUSE:
                raise self._failed(f"asks for a wait of {asked:.0f} s, and {answered}")
            pause(usual if asked is None else asked)

    def _post(self, body: bytes, seconds: float) -> bytes:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        deadline, data = time.monotonic() + seconds, b""
        with self._opener.open(
            urllib.request.Request(self._url, body, headers), timeout=seconds
        ) as reply:
            while chunk := reply.read1(1024 * 1024):
                data += chunk
                if time.monotonic() > deadline or len(data) > _MOST_BYTES:
                    raise TimeoutError("the reply did not end")
        return data

    def _vectors(self, data: bytes, count: int) -> list[list[float]]:
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            items = json.loads(data)["data"]
            by_index = {item.get("index", n): item["embedding"] for n, item in enumerate(items)}
            vectors = [[float(x) for x in by_index[n]] for n in range(count)]
            is_sound = all(
                v and len(v) == len(vectors[0]) and math.isfinite(sum(v)) for v in vectors
            )
            if len(items) == count and is_sound:
                return vectors
        raise self._failed("did not answer with one vector for each text")

    def _failed(self, what: str, kind: type[EmbedderFailed] = EmbedderFailed) -> EmbedderFailed:
        # A server may quote the key that it refuses.
        what = what.replace(self._key, "...") if self._key else what
        return kind(f"{self._url} {clip(what, 200)}", hint=_CHECK)


class ErrorReply(NamedTuple):
    status: int
    text: str
    # Seconds, if the server asked for a wait.
    retry_after: float | None

    @classmethod
    def of(cls, error: HTTPError) -> "ErrorReply":
        return cls(error.code, _text(error), _retry_after(error))

    @property
    def is_transient(self) -> bool:
        if any(code in self.text for code in _OUT_OF_CREDIT) and "rate_limit" not in self.text:
            return False
        if self.status == 500:
            return not re.search(_TOO_LONG, self.text)
        return self.status in (408, 409, 429) or self.status > 500

    @property
    def may_blame_input(self) -> bool:
        """Ollama and llama.cpp answer 500 to a text that their model cannot take."""
        return self.status in (400, 413, 422, 500)


def _text(error: HTTPError) -> str:
    with error, suppress(OSError, HTTPException, ValueError, AttributeError, RecursionError):
        reply = json.loads(error.read(65536))
        said = reply.get("error") or reply
        if isinstance(said, dict):
            said = " ".join(str(part) for part in said.values() if part)
        return str(said or error.reason)
    return str(error.reason)


def _retry_after(error: HTTPError) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        asked = error.headers.get(header, "").strip()
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
            return float(asked) * unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(error.headers.get("retry-after", "")):
            return max(0.0, mktime_tz(date) - time.time())
    return None
