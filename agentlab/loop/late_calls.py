"""Calls that outlived the wait for them: none is started twice, and each one's end is shown."""

from concurrent.futures import Future
from typing import Any

from agentlab.executor import as_text
from agentlab.run import LateCall, Run
from agentlab.tools.calling import Running
from agentlab.transcript import clip


def take(call: Running, top: Run) -> Running | None:
    """The same call from earlier in the conversation, if the model has not had its result."""
    for earlier in top.abandoned:
        if (earlier.function, earlier.label) == (call.function, call.label):
            top.abandoned.remove(earlier)
            same: Running = earlier
            return None if same.was_cancelled else same
    return None


def note(call: Running, runs: list[Run], children: list[Run]) -> None:
    """`runs` are the one that made the call and each above it. `children` are the call's own."""
    is_agent = hasattr(call.function, "runs_an_agent")
    if is_agent and not any(step.decision.calls for child in children for step in child.trace):
        return  # it has started no tool and will start none, so a second try repeats nothing
    runs[-1].abandoned.append(call)
    for run in runs:
        if LateCall(call.label) not in run.late_calls:
            _show(call, run.late_calls)


def _show(call: Running, shown: list[LateCall]) -> None:
    def fill_in(future: Future[Any]) -> None:
        shown[position] = LateCall(call.label, _outcome(future))

    position = len(shown)
    shown.append(LateCall(call.label))
    call.future.add_done_callback(fill_in)


def _outcome(future: Future[Any]) -> str:
    if future.cancelled():
        return "was cancelled"
    if error := future.exception():
        return f"failed later: {clip(f'{type(error).__name__}: {error}', 300).rstrip('.')}"
    return f"finished later: {clip(as_text(future.result()), 300).rstrip('.')}"
