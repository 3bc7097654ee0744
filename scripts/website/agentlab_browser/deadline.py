"""A time limit with no thread: the work is stopped in its next loop or sleep."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from types import CodeType
from typing import Any

from agentlab_browser.limits import refuse

EVENTS = sys.monitoring.events
TOOL_ID = 4  # one that Python has given to no debugger or profiler
ENDS: list[float] = []  # one limit can run inside another


class TimeIsUp(BaseException):
    """Not an Exception, so that the work cannot swallow it by accident."""


def look_at_the_clock(code: CodeType, *where: int) -> None:
    is_ours = code.co_filename in (__file__, contextmanager.__code__.co_filename)
    if time.monotonic() >= min(ENDS, default=inf) and not is_ours:
        raise TimeIsUp


sys.monitoring.use_tool_id(TOOL_ID, "deadline")
sys.monitoring.register_callback(TOOL_ID, EVENTS.JUMP, look_at_the_clock)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    ENDS.append(time.monotonic() + seconds)
    sys.monitoring.set_events(TOOL_ID, EVENTS.JUMP)
    try:
        yield
    finally:
        ENDS.pop()
        if not ENDS:
            sys.monitoring.set_events(TOOL_ID, EVENTS.NO_EVENTS)


def call_apart(work: Callable[[], Any], call: object, timeout: float | None) -> Any:
    from agentlab.tools.calling import drain, is_async, too_slow

    try:
        with deadline(timeout or inf):
            if is_async(result := work()):  # its event loop would have had the thread
                refuse("a thread, which a browser cannot start")
            return drain(result)
    except TimeIsUp:
        raise too_slow(timeout) from None
