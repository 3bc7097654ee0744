"""An agent as a tool. Its run is a child of the step that called it."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter
from typing import Protocol

from agentlab.history import History
from agentlab.loop.turn import CURRENT_TURN, ChildPaused, Event, Turn, note_child
from agentlab.memory import Memory
from agentlab.records import Context, Source, Step, Stop
from agentlab.run import Run
from agentlab.stop import over_budget
from agentlab.tools import Tool

MOST_LEVELS = 5  # of children below the run that a person started
TOO_DEEP = Stop(
    "too_deep",
    f"Delegation went more than {MOST_LEVELS} levels deep, so it may never end. "
    "See whether an agent hands the work to itself, or two hand it back and forth.",
)
TOO_LATE = Stop("interrupted", "The agent above it stopped waiting for the answer.")


class NoAnswer(Exception):
    """The other agent stopped without an answer."""


class Worker(Protocol):
    """What this file needs of an Agent."""

    memory: Memory

    def with_memory(self, memory: Memory) -> "Worker": ...
    def begin(self, text: str) -> Run: ...
    def loop(self, run: Run) -> Iterator[Event]: ...
    def end_task(self, stop: Stop | None = None) -> None: ...


def as_tool(agent: Worker, name: str, description: str) -> Tool:
    request = {"type": "string", "description": "The whole task. It sees nothing else."}
    parameters = {
        "type": "object",
        "properties": {"request": request},
        "required": ["request"],
        "additionalProperties": False,
    }
    schema = {"name": name, "description": description, "parameters": parameters}
    return Tool.from_schema(schema, Delegate(agent))


class Delegate:
    """The tool's function."""

    runs_an_agent = True

    def __init__(self, agent: Worker) -> None:
        self.agent = agent

    def __call__(self, request: str) -> str:
        if isinstance(request, str) and not request.strip():
            raise ValueError("The request is empty. Write out the whole task.")
        turns = list(_family(CURRENT_TURN.get()))
        above = [turn.run for turn in turns]
        parent = above[0] if above and self._is_called_by(above[0]) else None
        if parent:
            turns[0].delegated = True
        run = (parent and _take_resumed(parent)) or self._fresh(above).begin(request)
        child: Worker = run.agent
        events = child.loop(run)
        while run.stop is None:
            if run.next_part == "assemble" and (stop := _why_not_go_on(run, turns)):
                child.end_task(stop)
            next(events, None)
        if run.answer is not None:
            return run.answer
        if run.pending_call and parent:
            run.pauses_parent = True
            where = "" if run.paused_child else "In a child run, "
            raise ChildPaused(replace(run.stop, detail=where + run.stop.detail))
        if run.pending_call:
            child.end_task()
            raise NoAnswer(
                f"{run.pending_call} needs approval, and nobody can be asked from here. "
                "Put this tool itself in an agent's tools, and the pause will reach you."
            )
        raise NoAnswer(f"The agent stopped ({run.stop.reason}). {run.stop.detail}".strip())

    def _is_called_by(self, run: Run) -> bool:
        """Only then can the call be made again after a pause, with nothing else done twice."""
        if run.agent is None or run.next_part != "execute":
            return False
        tool = run.agent.tools.get(run.trace[-1].waiting_calls[0].name)
        return tool is not None and tool.function is self

    def _fresh(self, above: list[Run]) -> Worker:
        """A copy with an empty conversation. It shares the notes, since its tools hold those."""
        memory = self.agent.memory
        short_term, pad = copy.copy(memory.short_term), memory.scratchpad
        short_term.messages = History()
        if any(run.agent and run.agent.memory.scratchpad is pad for run in above):
            pad = type(pad)()  # the end of the child's task would clear the parent's notes
        return self.agent.with_memory(replace(memory, short_term=short_term, scratchpad=pad))


def _family(turn: Turn | None) -> Iterator[Turn]:
    """The turn that is being taken, then the parent's turn that it is inside, and so on up."""
    while turn:
        yield turn
        turn = turn.outer


def _take_resumed(parent: Run) -> Run | None:
    """The child that paused this call, if a person has now answered it."""
    step = parent.trace[-1]
    if not step.children or step.children[-1].stop is not None:
        return None
    last: Run = step.children[-1]
    if (last.started_in, last.started_by) != ("execute", len(step.observations)):
        return None  # an earlier call's child, which timed out and is still going
    parent.record(children=step.children[:-1])  # it is noted again when this turn ends
    note_child(last)
    return last


def _why_not_go_on(run: Run, above: list[Turn]) -> Stop | None:
    if any(turn.delegated and turn.is_over for turn in above):
        return TOO_LATE
    siblings = above[0].run.trace[-1].children if above and above[0].run.trace else ()
    if len(above) > MOST_LEVELS or any(each.stop == TOO_DEEP for each in siblings):
        return TOO_DEEP
    usage = run.usage
    for turn in above:
        usage += turn.run.usage
        # Not the child's own seconds: the parent has already counted those before a pause.
        seconds = turn.run.seconds + perf_counter() - turn.began
        so_far = Step(Source("function"), Context(), usage=usage, seconds=seconds)  # the total
        if stop := over_budget(replace(run, trace=[so_far]), turn.run.budget):
            return Stop(stop.reason, f"An agent above it is out of budget. {stop.detail}")
    return None
