"""Stop an endless loop by counting lines, which works on every operating system."""

import dis
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

MAX_LINES = 500_000


class EndlessLoop(BaseException):
    """Not an Exception, so that `except Exception` in the loop cannot swallow it."""


@contextmanager
def line_budget(module: str) -> Iterator[None]:
    """Count the lines run in `module` and in agentlab. A library's one-off import is free."""
    lines = 0

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        name = frame.f_globals.get("__name__", "")
        if name != module and not name.startswith("agentlab"):
            return None
        # `while True: pass` never starts a new line, so in the learner's code count instructions.
        frame.f_trace_opcodes = name == module
        lines += 1
        # Raising also ends the tracing, so wait for a moment when no bare `except:` can catch it.
        if lines > MAX_LINES and (lines > MAX_LINES + 5000 or not _inside_try(frame, module)):
            raise EndlessLoop
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


def _inside_try(innermost: FrameType, module: str) -> bool:
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_trace and frame.f_globals.get("__name__") == module:
            guarded = getattr(dis.Bytecode(frame.f_code), "exception_entries", ())
            # `<=`, because newer Pythons count the instruction after a block as part of it.
            if any(block.start <= frame.f_lasti <= block.end for block in guarded):
                return True
    return False
