"""Waiting for a model with no thread: the work runs here, and calls `tick` while it waits."""

import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from agentlab_browser.stopping import stop_if_asked

TICK: ContextVar[Callable[[], None]] = ContextVar("tick")


class Leave(BaseException):
    """Carries an error out through the SDK, which would take an Exception as a reason to retry."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class TooSlow(BaseException):
    pass


def tick() -> None:
    stop_if_asked()
    TICK.get(lambda: None)()


def wait_for(
    work: Callable[[Callable[[str], None]], Any],
    name: str,
    timeout: float,
    show: Callable[[str], None] | None = None,
    on_wait: Callable[[float], object] | None = None,
) -> Any:
    """The same contract as the package's own."""
    from agentlab.models.live.waiting import QUIET_SECONDS, StatusLine

    started, line, silent = time.monotonic(), StatusLine(), True

    def look_up() -> None:
        if (waited := time.monotonic() - started) >= timeout:
            raise TooSlow
        if on_wait:
            _call_hook(on_wait, waited)
        elif silent and waited >= QUIET_SECONDS:
            line.show(f"Waiting for {name}: {waited:.0f} s of {timeout:g}")

    def pass_on(text: str) -> None:
        nonlocal silent
        if text and show:
            line.clear()
            silent = False
            _call_hook(show, text)

    token = TICK.set(look_up)
    try:
        return work(pass_on)
    except TooSlow:
        return TimeoutError()
    except Leave as leaving:
        raise leaving.error from None
    except Exception as error:
        return error
    finally:
        TICK.reset(token)
        line.clear()


def saying_so(load_sdk: Callable[[str], Any]) -> Callable[[str], Any]:
    """In a browser an SDK takes long enough to load that the cell would seem stuck."""
    from agentlab.models.live.waiting import StatusLine

    def load(provider: str) -> Any:
        line = StatusLine()
        if ("anthropic" if provider == "anthropic" else "openai") not in sys.modules:
            line.show("Loading the library that calls this model. Each lesson does so once.")
        try:
            return load_sdk(provider)
        finally:
            line.clear()

    return load


def _call_hook(hook: Callable[[Any], object], value: object) -> None:
    try:
        hook(value)
    except Exception as error:
        raise Leave(error) from None
