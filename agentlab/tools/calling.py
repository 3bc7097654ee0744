"""Calling a tool's function to its end, when it is `async`, a generator or may be too slow."""

import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import Any, Protocol, TypeVar

from agentlab import threads

Result = TypeVar("Result")

MOST_ITEMS = 100_000  # a generator may never end
UNFINISHED = (Coroutine, AsyncGenerator, Iterator)  # results whose code has yet to run


class Caller(Protocol):
    """Whoever awaits `arun`."""

    def stop_if_cancelled(self) -> None: ...
    def wait_for(self, work: Callable[[], Result]) -> Result: ...
    def call_tool(self, function: Callable[[], Any], timeout: float | None) -> Any: ...


CALLER: ContextVar[Caller | None] = ContextVar("caller", default=None)


class ToolTimeout(Exception):
    """A tool did not return within its time limit."""


def too_slow(timeout: float | None) -> ToolTimeout:
    return ToolTimeout(f"No result after {timeout:g} seconds. The tool may still finish.")


def call_within(function: Callable[[], Any], timeout: float) -> Any:
    return _in_thread(lambda: _run_to_end(function()), timeout)


def finish(result: Any) -> Any:
    # Jupyter's event loop already runs in this thread, and a thread can run only one.
    return _in_thread(lambda: _run_to_end(result), None) if _is_async(result) else drain(result)


def _is_async(result: Any) -> bool:
    return inspect.iscoroutine(result) or inspect.isasyncgen(result)


def _run_to_end(result: Any) -> Any:
    if _is_async(result):
        import asyncio

        result = asyncio.run(result if inspect.iscoroutine(result) else gather(result))
    return drain(result)


def drain(result: Any) -> Any:
    """A generator's code has not run yet. It must run now, where its errors are the tool's."""
    if isinstance(result, Iterator):
        result = list(islice(result, MOST_ITEMS + 1))
        if len(result) > MOST_ITEMS:
            return f"Only the first {MOST_ITEMS:,} items were taken: {result[:-1]}"
    return result


async def gather(items: AsyncIterator[Any]) -> Iterator[Any]:
    gathered = []
    async for item in items:
        gathered.append(item)
        if len(gathered) > MOST_ITEMS:
            break
    return iter(gathered)


def _in_thread(work: Callable[[], Any], timeout: float | None) -> Any:
    if not threads.finishes_in(working := threads.start(work), timeout):
        raise too_slow(timeout)
    return working.result()
