"""Compare a learner's function with the course's, on more inputs than anyone would list."""

import copy
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any, TypeVar

from agentlab.course.checking.exercise import attempt, expect
from agentlab.course.shop import ORDERS, REFUND_DAYS, Order

Input = TypeVar("Input")


def seeded(make: Callable[[Random], Input], count: int = 60) -> list[Input]:
    """Inputs made at random, and the same at every check. Short ones come first."""
    inputs = [make(Random(seed)) for seed in range(count)]
    return sorted(inputs, key=lambda each: len(repr(each)))


def every_order() -> Iterator[Order]:
    """The shop's own orders, then each status on each side of the last day for a refund."""
    yield from ORDERS.values()
    for status in dict.fromkeys(order.status for order in ORDERS.values()):
        if status != "cancelled":  # that one has no days
            for days in (0, 1, REFUND_DAYS - 1, REFUND_DAYS, REFUND_DAYS + 1, 100):
                yield Order("mug", 9, status, days)


def agree(
    reference: Callable[..., Any],
    theirs: Any,
    inputs: Iterable[tuple[Any, ...]],
    advice: str,
    essence: Callable[[Any], Any] = lambda result: result,
) -> None:
    """Both functions must give the same `essence`: as much of a result as the exercise asks for.

    The advice must be true of any answer that differs, so it states the rule and guesses no cause.
    """
    for arguments in inputs:
        given = f"{reference.__name__}({', '.join(map(repr, arguments))})"
        got = attempt(given, theirs, *copy.deepcopy(arguments))
        expect(given, essence(reference(*copy.deepcopy(arguments))), essence(got), advice)
