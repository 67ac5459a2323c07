"""A client for OpenAI-compatible embeddings endpoints."""

import json
import math
import os
import time
import urllib.request
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

from engram_py.model.text import clip
from engram_py.semantic.settings import EmbedderFailed, Settings

# An idle model can take some seconds to load.
_FIRST_SECONDS, _SECONDS_PER_TEXT = 8.0, 1.0
_PAUSES = (0.5, 1.0)
_LONGEST_PAUSE = 5.0
_MOST_BYTES = 64 * 1024 * 1024
_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted", "_limit_exceeded")
_CHECK = "Check `embedder` in .agents/engram.yml, and that the server is running."


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Trust was given to one address."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Endpoint:
    def __init__(self, settings: Settings) -> None:
        if not settings.url.startswith(("http://", "https://")) or not settings.model:
            raise EmbedderFailed("the embedder needs an http(s) `url` and a `model`", hint=_CHECK)
        self._key = os.environ.get(settings.api_key_env, "").strip() if settings.api_key_env else ""
        if settings.api_key_env and not self._key:
            raise EmbedderFailed(f"${settings.api_key_env} is not set", hint="Export the key.")
        url = settings.url.rstrip("/")
        self._url = url if "/embeddings" in url else f"{url}/embeddings"
        self._model = settings.model
        self.identity = f"{self._url} {self._model}"
        proxies = urllib.request.ProxyHandler({} if settings.stays_on_machine else None)
        self._opener = urllib.request.build_opener(_NoRedirects, proxies)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": self._model, "input": list(texts), "encoding_format": "float"}
        seconds = _FIRST_SECONDS + _SECONDS_PER_TEXT * len(texts)
        pauses = list(_PAUSES)
        while True:
            try:
                return self._vectors(self._post(json.dumps(body).encode(), seconds), len(texts))
            except HTTPError as error:
                said = _complaint(error)
                is_final = any(code in said for code in _OUT_OF_CREDIT) and "rate_limit" not in said
                if (
                    not pauses
                    or is_final
                    or not (error.code in (408, 409, 429) or error.code >= 500)
                ):
                    raise self._failed(f"answered {error.code}: {said}") from None
                time.sleep(_pause(error, pauses.pop(0)))
            except (OSError, HTTPException, ValueError) as error:
                raise self._failed(f"did not answer ({getattr(error, 'reason', error)})") from None

    def _post(self, body: bytes, seconds: float) -> bytes:
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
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

    def _failed(self, what: str) -> EmbedderFailed:
        # A server may quote the key that it refuses.
        what = what.replace(self._key, "...") if self._key else what
        return EmbedderFailed(f"{self._url} {clip(what, 200)}", hint=_CHECK)


def _complaint(error: HTTPError) -> str:
    with error, suppress(OSError, HTTPException, ValueError, TypeError, KeyError, RecursionError):
        said = json.loads(error.read(65536))["error"]
        return (
            " ".join(str(part) for part in said.values() if part)
            if isinstance(said, dict)
            else str(said)
        )
    return str(error.reason)


def _pause(error: HTTPError, usual: float) -> float:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if (asked := error.headers.get(header, "")).isdecimal():
            return float(min(int(asked[:9]) * unit, _LONGEST_PAUSE))
    return usual
