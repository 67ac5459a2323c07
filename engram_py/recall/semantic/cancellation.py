"""Letting a caller cancel its wait for an embedder.

A request or a download cannot be interrupted from another thread, so it is left behind.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.05
_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


class Cancelled(Exception):
    """Nobody wants the answer any more."""


def run_until(cancelled: threading.Event, job: Callable[[], T]) -> T:
    """Once the event is set, the job raises Cancelled where it would wait for an embedder."""
    token = _cancelled.set(cancelled)
    try:
        return job()
    finally:
        _cancelled.reset(token)


def pause(seconds: float) -> None:
    if (_cancelled.get() or threading.Event()).wait(seconds):
        raise Cancelled


def stop_if_cancelled() -> None:
    pause(0)


def abandonable(job: Callable[[], T]) -> T:
    """Run `job` cancellably. It may outlive its caller, so it must not touch the store or cache."""
    if _cancelled.get() is None:
        return job()
    stop_if_cancelled()
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(job())
        except BaseException as error:
            outcome.set_exception(error)

    # An executor's threads would keep the process from exiting.
    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
    while not wait([outcome], _POLL_SECONDS).done:
        stop_if_cancelled()
    return outcome.result()
