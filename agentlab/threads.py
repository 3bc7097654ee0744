"""Work in a second thread, so that its caller can stop waiting for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from math import inf
from time import monotonic
from typing import Any, TypeVar

Result = TypeVar("Result")

TICK_SECONDS = 0.1


def start(work: Callable[[], Result]) -> Future[Result]:
    """The future holds whatever `work` returns or raises."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    # Python cannot kill a thread. Unlike a pool's, a stuck daemon at least lets Python exit.
    threading.Thread(target=copy_context().run, args=[attempt], daemon=True).start()
    return future


def finishes_in(
    future: Future[Any], seconds: float | None, on_tick: Callable[[], object] | None = None
) -> bool:
    """Wait in short ticks: on Windows, Jupyter's stop button cannot end one long wait."""
    deadline = monotonic() + (inf if seconds is None else seconds)
    while not future.done() and (left := deadline - monotonic()) > 0:
        if on_tick:
            on_tick()
        wait([future], min(left, TICK_SECONDS))
    return future.done()


def interruptible(work: Callable[[], Result]) -> Result:
    """Do work that blocks, so that the stop button ends the wait for it on Windows too."""
    future = start(work)
    finishes_in(future, None)
    return future.result()
