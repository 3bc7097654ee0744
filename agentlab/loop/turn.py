"""One part's turn: how long it took, and the runs and model calls that it started.

Those become children of the step, so that none is invisible or free. A context variable says
whose turn it is, so a learner's part needs no extra argument to start one.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from time import perf_counter
from typing import NamedTuple, TypeVar

from agentlab.loop.children import ModelCall, as_child, is_paused_form
from agentlab.records import Context, Model, Part, Reply, Stop
from agentlab.run import Run
from agentlab.tools.calling import CALLER

Instance = TypeVar("Instance", bound=Model)


class Event(NamedTuple):
    """`part` has just had its turn in `run`."""

    part: Part
    run: Run


class ChildPaused(BaseException):
    """Not an Exception, so that no executor reports it to the model as a tool's failure."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Turn:
    """If `run` is a child, `outer` is the turn of its parent that it runs inside."""

    def __init__(self, run: Run, part: Part) -> None:
        self.run, self.part, self.outer = run, part, CURRENT_TURN.get()
        self.started: list[Run | ModelCall] = []
        self.delegated = self.is_over = False  # both, if a call to a child has timed out
        self._before = run.last_step

    def __enter__(self) -> None:
        self._token, self.began = CURRENT_TURN.set(self), perf_counter()

    def __exit__(self, *error: object) -> None:
        CURRENT_TURN.reset(self._token)
        self.is_over = True
        # Noting a shorter turn would take about as long as the turn itself.
        if (seconds := perf_counter() - self.began) > 0.001 or self.started:
            self._write_down(seconds)

    def _write_down(self, seconds: float) -> None:
        run, step = self.run, self.run.last_step
        if self.part == "assemble" and step is self._before:
            return  # the assembler failed, so there is no step to write in
        if step.reached == self.part == "model":
            self._leave_out_own_call(step.reply)
        position = len(self._before.observations) if self.part == "execute" else 0
        new = [as_child(each, self.part, position) for each in self.started]
        run.record(children=(*step.children, *new), seconds=step.seconds + seconds)

    def _leave_out_own_call(self, reply: Reply) -> None:
        """One call is the step's own. The rest are extra, such as the losers of a vote."""
        calls = {i: each for i, each in enumerate(self.started) if isinstance(each, ModelCall)}
        if own := [i for i, call in calls.items() if call.reply is reply] or list(calls):
            del self.started[own[-1]]


CURRENT_TURN: ContextVar[Turn | None] = ContextVar("turn", default=None)
# The debugger sets this, to show a model's words as they come.
WATCH_MODEL: ContextVar[Callable[[Model], Model] | None] = ContextVar("watch", default=None)


@contextmanager
def outside_any_turn() -> Iterator[None]:
    token = CURRENT_TURN.set(None)
    try:
        yield
    finally:
        CURRENT_TURN.reset(token)


def note_child(run: Run) -> None:
    if turn := CURRENT_TURN.get():
        # A resumed run holds all the steps of the one that paused.
        turn.started[:] = [each for each in turn.started if not is_paused_form(each, run)]
        turn.started.append(run)


def call_model(model: Model, context: Context) -> Reply:
    """`model(context)`. Under `arun`, a cancel need not wait for the reply."""
    if watch := WATCH_MODEL.get():
        model = watch(model)
    caller = CALLER.get()
    return caller.wait_for(lambda: model(context)) if caller else model(context)


def call_and_note(model: Model, context: Context, call: Model | None = None) -> Reply:
    """Call a model, and note that once, even if it only passes the call on to another."""
    if (turn := CURRENT_TURN.get()) is None:
        return (call or model)(context)
    token = CURRENT_TURN.set(None)
    try:
        reply = call_model(call or model, context)
    finally:
        CURRENT_TURN.reset(token)
    if not (turn.part == "model" and model is turn.run.agent.model):  # that is the step itself
        turn.started.append(ModelCall(model, context, reply))
    return reply


def noticed(call: Callable[[Instance, Context], Reply]) -> Callable[[Instance, Context], Reply]:
    """For a model's `__call__`."""

    @wraps(call)
    def noticing(self: Instance, context: Context) -> Reply:
        return call_and_note(self, context, partial(call, self))

    return noticing
