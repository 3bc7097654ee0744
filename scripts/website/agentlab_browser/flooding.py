"""Each `print` is a message to the page. A page with thousands to draw ignores its stop button."""

import time
from contextlib import nullcontext
from math import inf
from typing import Any

import pyodide_kernel
from pyodide_kernel.display import LiteStream

MOST_WRITES, MOST_LETTERS = 1_000, 50_000
DISPLAY_COST = 8  # in writes
HIDDEN = "\nThe rest is not shown. If this is an endless loop, press the stop button.\n"


def prevent(shell: Any) -> None:
    send, show = LiteStream.write, shell.display_pub.publish
    request, writes, letters, redrawn = None, 0, 0, 0.0

    def has_room(stream: LiteStream, more_writes: int, more_letters: int) -> bool:
        nonlocal request, writes, letters
        if (parent := getattr(shell.kernel, "_parent_header", None)) is not request:
            request, writes, letters = parent, 0, 0  # another cell, or a click on a widget
        if writes >= MOST_WRITES or letters >= MOST_LETTERS:
            if writes != inf:
                send(stream, HIDDEN)
            writes = inf
            return False
        writes, letters = writes + more_writes, letters + more_letters
        return True

    def write(stream: LiteStream, text: str) -> int:
        nonlocal redrawn
        # A line that counts the seconds of a long wait must not use up the room for the result.
        is_clock = text.startswith("\r") and "\n" not in text and time.monotonic() - redrawn > 0.5
        if is_clock:
            redrawn = time.monotonic()
        if text and has_room(stream, *((0, 0) if is_clock else (1, len(text)))):
            send(stream, text[:MOST_LETTERS])
        return len(text)

    def publish(*arguments: Any, **options: Any) -> None:
        if has_room(pyodide_kernel.stdout_stream, DISPLAY_COST, 0):
            show(*arguments, **options)

    LiteStream.write, shell.display_pub.publish = write, publish
    # IPython keeps a copy of all that is printed, which would fill the memory in seconds.
    shell._tee = lambda channel: nullcontext()
