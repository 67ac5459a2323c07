"""What an endpoint's error means: wait and ask again, send less, or give up."""

import json
import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError

_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted", "_limit_exceeded")
_TOO_LONG = r"too (large|long)|context length"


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
