"""A result that JSON has no form for, such as a NumPy number or a pandas table."""

import sys
from contextlib import ExitStack
from itertools import chain
from typing import Any

MOST_ROWS = 10_000  # of a table or an array; past this, pandas and NumPy show only both ends


def plain_value(value: Any) -> Any:
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.integer | numpy.bool_):
        return value.item()
    if numpy and isinstance(value, numpy.floating):
        return float(str(value))  # by way of text, so that a float32's 0.1 stays 0.1
    # Left alone, these two shorten what they print, and the model would not know what it missed.
    with ExitStack() as settings:
        if numpy:
            settings.enter_context(numpy.printoptions(threshold=MOST_ROWS))
        if pandas:
            whole: dict[str, int | None] = {
                "display.max_columns": None,
                "display.max_colwidth": None,
            }
            whole |= {"display.max_rows": MOST_ROWS, "display.max_seq_items": MOST_ROWS}
            settings.enter_context(pandas.option_context(*chain(*whole.items())))
        return str(value)
