"""Catching `print`. A widget's button belongs to no cell, so Jupyter would show it nowhere."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from agentlab.keys import without_keys

MOST_CHARACTERS = 4000  # of one turn


@contextmanager
def printing_to(keep: Callable[[str], None]) -> Iterator[None]:
    """Give `keep` what was printed, if anything was, even when the work fails."""
    caught = io.StringIO()
    try:
        with redirect_stdout(caught), redirect_stderr(caught):
            yield
    finally:
        # A progress line writes over itself, and only its last form counts.
        lines = caught.getvalue().replace("\r\n", "\n").split("\n")
        text = without_keys("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
        if (extra := len(text) - MOST_CHARACTERS) > 0:
            text = f"[cut: {extra:,} earlier characters]\n{text[extra:]}"
        if text.strip():
            keep(text.rstrip())
