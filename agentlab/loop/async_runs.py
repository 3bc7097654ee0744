"""`arun`: the same loop, in a thread of its own, so that the caller's event loop stays free.

Tools are sent back to the caller's thread. That is where their connections and futures belong.
"""

import asyncio
import inspect
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from agentlab import threads
from agentlab.tools.calling import CALLER, drain, gather, too_slow

Result = TypeVar("Result")

_busy: set[int] = set()  # the id of each agent that is being awaited


async def off_the_event_loop(agent: object, work: Callable[[], Result]) -> Result:
    if id(agent) in _busy:
        raise RuntimeError(
            "This agent is still working on another request, and it has only one conversation. "
            "Await that run first, or make an Agent for each request."
        )
    _busy.add(id(agent))
    caller = AsyncCaller()
    token = CALLER.set(caller)
    working = threads.start(work)
    CALLER.reset(token)
    try:
        await _done(working)
    except asyncio.CancelledError:
        caller.is_cancelled = True
        while not working.done():  # so that memory is tidy before anything else can use the agent
            with suppress(asyncio.CancelledError):
                await _done(working)
        raise
    finally:
        _busy.discard(id(agent))
    return working.result()


class AsyncCaller:
    """What the loop's thread can ask of whoever awaits it. A cancel breaks off either wait."""

    def __init__(self) -> None:
        self.event_loop, self.is_cancelled = asyncio.get_running_loop(), False

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled or self.event_loop.is_closed():
            raise asyncio.CancelledError

    def wait_for(self, work: Callable[[], Result]) -> Result:
        self.stop_if_cancelled()
        reply = threads.start(work)
        threads.finishes_in(reply, None, self.stop_if_cancelled)
        return reply.result()

    def call_tool(self, function: Callable[[], Any], timeout: float | None) -> Any:
        self.stop_if_cancelled()
        result: Future[Any] = Future()
        task = asyncio.run_coroutine_threadsafe(_call(function, timeout, result), self.event_loop)
        try:
            if not threads.finishes_in(result, timeout, self.stop_if_cancelled):
                raise too_slow(timeout)
        finally:
            with suppress(RuntimeError):  # the event loop was closed under us
                task.cancel()
        return result.result()


async def _call(function: Callable[[], Any], timeout: float | None, future: Future[Any]) -> None:
    CALLER.set(None)  # a run that this tool starts must not wait for the thread that it is in
    try:
        if timeout is None:
            result = function()
        else:
            await _done(working := threads.start(lambda: drain(function())))
            result = working.result()
        if inspect.isasyncgen(result):
            result = gather(result)
        future.set_result(drain(await result if inspect.isawaitable(result) else result))
    except BaseException as error:  # raised in a task, a SystemExit would end the event loop
        future.set_exception(error)


async def _done(future: Future[Any]) -> None:
    """Not `asyncio.wrap_future`, which would raise the thread's error, or hang on some."""
    done, event_loop = asyncio.Event(), asyncio.get_running_loop()

    def wake(future: Future[Any]) -> None:
        with suppress(RuntimeError):  # the event loop has closed, so nobody is waiting
            event_loop.call_soon_threadsafe(done.set)

    future.add_done_callback(wake)
    await done.wait()
