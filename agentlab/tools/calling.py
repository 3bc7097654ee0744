"""Calling a tool's function to its end, when it is `async`, a generator or may be too slow.

Such a call runs apart from whoever waits for it, so the wait can end first. The call is then
cancelled if it can be. Python cannot stop a plain function, so that one is remembered, and the
same call waits for it again and does not start a second one.
"""

import inspect
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from itertools import islice
from traceback import walk_tb
from typing import Any, Protocol, TypeVar

from agentlab import threads

Result = TypeVar("Result")

MOST_ITEMS = 100_000  # a generator may never end
UNFINISHED = (Coroutine, AsyncGenerator, Iterator)  # results whose code has yet to run
CLEAN_UP_SECONDS = 1  # for a cancelled call to run its `finally`
NOT_AGAIN = "This call had been started before, so it was not started again."
IN_A_THREAD = "It was cancelled while it waited for a thread, so its work may have been done."


class ToolTimeout(Exception):
    """A tool did not return within its time limit."""


class Running:
    """One call. Two with the same `function` and `label` are the same call."""

    def __init__(self, function: object, label: str) -> None:
        self.function, self.label = function, label
        self.runs_an_agent = hasattr(function, "runs_an_agent")
        self.future: Future[Any] = Future()
        self.is_abandoned = False
        self.cancel: Callable[[], object] | None = None  # set while it is being awaited

    @property
    def was_cancelled(self) -> bool:
        return self.future.cancelled()

    async def await_result(self, result: Any) -> Any:
        import asyncio

        task, event_loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task
        self.cancel = lambda: event_loop.call_soon_threadsafe(task.cancel)
        if self.is_abandoned:
            task.cancel()
        try:
            await asyncio.sleep(0)
            return await (_gather(result) if inspect.isasyncgen(result) else result)
        except asyncio.CancelledError as error:
            if any(
                at.f_code is asyncio.to_thread.__code__ for at, _ in walk_tb(error.__traceback__)
            ):
                raise RuntimeError(IN_A_THREAD) from None
            if self.is_abandoned:
                self.future.cancel()
            raise

    def take_outcome(self, done: Future[Any]) -> None:
        if not self.was_cancelled:
            if error := done.exception():
                self.future.set_exception(error)
            else:
                self.future.set_result(done.result())

    def abandon(self) -> None:
        self.is_abandoned = True
        if self.cancel:
            with suppress(RuntimeError):  # its event loop has closed
                self.cancel()
                threads.finishes_in(self.future, CLEAN_UP_SECONDS)


class Waiter(Protocol):
    """The turn in which a tool is called. It knows its conversation's abandoned calls."""

    def take_abandoned(self, call: Running) -> Running | None: ...
    def note_abandoned(self, call: Running) -> None: ...


class Caller(Protocol):
    """Whoever awaits `arun`."""

    def stop_if_cancelled(self) -> None: ...
    def wait_for(self, work: Callable[[], Result]) -> Result: ...
    def start(self, work: Callable[[], Any], call: Running, in_thread: bool) -> None: ...


WAITER: ContextVar[Waiter | None] = ContextVar("waiter", default=None)
CALLER: ContextVar[Caller | None] = ContextVar("caller", default=None)
INSIDE: ContextVar[tuple[Running, ...]] = ContextVar("inside", default=())


def too_slow(timeout: float | None) -> ToolTimeout:
    return ToolTimeout(f"No result after {timeout:g} seconds. The tool may still finish.")


def call_apart(work: Callable[[], Any], call: Running, timeout: float | None) -> Any:
    """In a thread, since Jupyter's has an event loop already. Under `arun`, in the caller's."""
    waiter, caller = WAITER.get(), CALLER.get()
    if earlier := waiter and waiter.take_abandoned(call):
        call = earlier
    else:
        token = INSIDE.set((*INSIDE.get(), call))
        # Another agent stays out of the caller's thread, and sends its own tools there.
        if caller and not call.runs_an_agent:
            caller.start(work, call, in_thread=timeout is not None)
        else:
            threads.start(lambda: _run_to_end(work(), call)).add_done_callback(call.take_outcome)
        INSIDE.reset(token)
    try:
        on_tick = caller.stop_if_cancelled if caller else None
        if not threads.finishes_in(call.future, timeout, on_tick):
            raise ToolTimeout(f"{NOT_AGAIN} It is still running.") if earlier else too_slow(timeout)
    except BaseException as error:
        call.abandon()
        if waiter:
            waiter.note_abandoned(call)
        if not call.future.done():
            error.add_note(f"{call.label:.200} cannot be stopped, and is still running.")
        raise
    if caller and call.was_cancelled:
        caller.stop_if_cancelled()
    result = call.future.result()
    return {"note": NOT_AGAIN, "its result": result} if earlier else result


def is_async(result: Any) -> bool:
    return isinstance(result, Awaitable | AsyncGenerator)


def _run_to_end(result: Any, call: Running) -> Any:
    if is_async(result):
        import asyncio

        result = asyncio.run(call.await_result(result))
    return drain(result)


def drain(result: Any) -> Any:
    """A generator's code has not run yet. It must run now, where its errors are the tool's."""
    if isinstance(result, Iterator):
        result = list(islice(result, MOST_ITEMS + 1))
        if len(result) > MOST_ITEMS:
            return f"Only the first {MOST_ITEMS:,} items were taken: {result[:-1]}"
    return result


async def _gather(items: AsyncIterator[Any]) -> Iterator[Any]:
    gathered = []
    async for item in items:
        gathered.append(item)
        if len(gathered) > MOST_ITEMS:
            break
    return iter(gathered)
