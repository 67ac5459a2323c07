"""A machine whose clock is wrong, as far as new ids can tell."""

from datetime import datetime
from unittest import mock


def clock_ahead(offset):
    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + offset

    return mock.patch("engram_py.store.writer.datetime", Shifted)
