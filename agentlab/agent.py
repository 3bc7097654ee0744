"""The agent: four things you supply, and a loop of six parts.

assemble -> model -> parse -> execute -> remember -> should_stop
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

from agentlab import safeguards
from agentlab.assembler import assemble
from agentlab.executor import execute
from agentlab.memory import AnyMemory, Memory, as_memory, remember
from agentlab.parser import parse
from agentlab.records import (
    PARTS,
    Budget,
    Context,
    Decision,
    Message,
    Model,
    ModelError,
    Observation,
    Part,
    Reply,
    Step,
    Stop,
    ToolCall,
    source_of,
)
from agentlab.run import Run
from agentlab.safeguards import PartError, expect
from agentlab.stop import should_stop
from agentlab.tools import Tool, tool_table


@dataclass(frozen=True)
class Event:
    """`part` has just had its turn in `run`."""

    part: Part
    run: Run


class Agent:
    """A model, instructions, tools and memory. Any part of its loop can be swapped for yours."""

    def __init__(
        self,
        *,
        model: Model,
        instructions: str = "",
        tools: Iterable[Callable[..., Any]] = (),
        memory: AnyMemory = None,
        max_steps: int = 10,
        budget: Budget | None = None,
        assemble: Callable[[str, dict[str, Tool], Memory], Context] = assemble,
        parse: Callable[[Reply, Context], Decision] = parse,
        execute: Callable[[ToolCall, dict[str, Tool]], Observation] = execute,
        remember: Callable[[Memory, Step], None] = remember,
        should_stop: Callable[[Run, Budget], Stop | None] = should_stop,
    ) -> None:
        self.model = model
        self.instructions = instructions
        self.tools = tool_table(tools)
        self.memory = as_memory(memory)
        self.max_steps = max_steps
        self.budget = Budget() if budget is None else budget
        self.assemble = assemble
        self.parse = parse
        self.execute = execute
        self.remember = remember
        self.should_stop = should_stop
        self.last_run: Run | None = None
        self._open_run: Run | None = None  # the task that has begun and not yet ended
        self._used_ids: set[str] = set()
        self._check_settings()

    def _take_turn(self, run: Run, part: Part) -> None:
        """The loop's body. A run knows which part is next, so it can pause between any two."""
        if part == "assemble":
            context = expect(Context, self.assemble(self.instructions, self.tools, self.memory))
            run.trace.append(Step(source_of(self.model), context, instructions=self.instructions))
            return
        step = run.trace[-1]
        if part == "model":
            reply = expect(Reply, self.model(step.context))
            run.record(reached=part, reply=reply, usage=safeguards.usage_of(reply, step.context))
        elif part == "parse":
            decision = expect(Decision, self.parse(step.reply, step.context))
            run.record(reached=part, decision=safeguards.vet(decision, step.reply, self._used_ids))
        elif part == "execute":
            held = safeguards.hold_back(step, self.tools)
            if isinstance(held, Stop):
                run.stop = held
                return
            result = held or expect(Observation, self.execute(step.waiting_calls[0], self.tools))
            run.record(reached=part, observations=[*step.observations, result])
        elif part == "remember":
            self.remember(self.memory, step)
            run.record(reached=part, memory=self.memory.snapshot())
        elif part == "should_stop":
            run.stop = safeguards.overrule(self.should_stop(run, self.budget), run)
            run.record(reached=part, stop=run.stop)

    def _loop(self, run: Run) -> Iterator[Event]:
        while run.stop is None:
            part, started = run.next_part, perf_counter()
            try:
                self._take_turn(run, part)
            except ModelError as error:
                run.stop = Stop("model_error", str(error))
            except Exception as error:
                run.stop = Stop("interrupted", f"The {part} part failed. {_describe(error)}")
                raise PartError(run.stop.detail) from error
            except BaseException:
                run.stop = Stop("interrupted", f"It was interrupted during {part}.")
                raise
            finally:
                # Noting a shorter turn would take about as long as the turn itself.
                if run.trace and (seconds := perf_counter() - started) > 0.001:
                    run.record(seconds=run.trace[-1].seconds + seconds)
                if run.stop and not run.pending_call:
                    self._end_task()
            yield Event(part, run)

    def run(self, text: str) -> Run:
        """Work on one request until the run stops, and return its record."""
        return self._finish(self._begin(text))

    def steps(self, text: str) -> Iterator[Event]:
        """Like `run`, but one part at a time: nothing happens until you ask for the next event."""
        yield from self._loop(self._begin(text))

    def resume(self, run: Run, *, approve: bool) -> Run:
        """Say yes or no to the one call that `run` paused on, and carry on in a new Run."""
        # A fork runs on a branch of this agent, which has the same tools and its own conversation.
        agent = run.agent if run.fork and run.agent else self
        return agent._finish(agent._answer_pause(run, approve))

    def _finish(self, run: Run) -> Run:
        for _ in self._loop(run):
            pass
        return run

    def _begin(self, text: str) -> Run:
        if not isinstance(text, str) or not text.strip():
            raise ValueError(f'Give the agent some text, as in run("Hello"), not {text!r:.60}.')
        self._check_settings()
        self._end_task()
        self.memory.snapshot()  # a damaged memory file should fail before the request is stored
        self.memory.short_term.add(Message("user", text))
        return self._open(Run(text, self.max_steps, memory_at_start=self.memory.snapshot()))

    def _open(self, run: Run) -> Run:
        run.agent, run.budget = self, self.budget
        run.own_parts = tuple(part for part in PARTS if _is_own(getattr(self, part)))
        self._used_ids |= {call.id for m in self.memory.short_term.messages for call in m.calls}
        self.last_run = self._open_run = run
        return run

    def _answer_pause(self, run: Run, approve: bool) -> Run:
        if not isinstance(approve, bool):
            raise TypeError(f"approve must be True or False, not {approve!r}.")
        self._check_settings()
        if (call := run.pending_call) is None:
            raise ValueError("This run is not waiting for approval, so there is nothing to resume.")
        if run is not self._open_run:
            raise ValueError(
                "This pause cannot be answered: it was answered already, the agent has moved on, "
                "or the run came from a file or another agent. Look at agent.last_run."
            )
        step, resumed = run.trace[-1], replace(run, trace=list(run.trace), stop=None)
        if approve:
            resumed.record(approved=[*step.approved, call.id])
        else:
            denial = Observation(call.id, "A person denied this call, so it did not run.", "denied")
            resumed.record(reached="execute", observations=[*step.observations, denial])
        return self._open(resumed)

    def _end_task(self) -> None:
        """Leave memory fit for the next request, even if the last one stopped half way."""
        run, self._open_run = self._open_run, None
        if run is None:
            return
        run.stop = run.stop or Stop("interrupted", "The agent was given a new request.")
        self.memory.scratchpad.clear()
        if run.next_part in ("execute", "remember") and (calls := run.trace[-1].decision.calls):
            stored = {call.id for m in self.memory.short_term.messages for call in m.calls}
            if calls[0].id not in stored:
                # The package's own `remember`: yours may be the part that has just failed.
                remember(self.memory, safeguards.completed(run.trace[-1], bool(run.pending_call)))

    def _check_settings(self) -> None:
        # These can be reassigned between runs, in any form that the constructor takes.
        self.tools, self.memory = tool_table(self.tools), as_memory(self.memory)
        for part in PARTS:
            if not callable(given := getattr(self, part)):
                example = "connect()" if part == "model" else f"my_{part}"
                raise TypeError(f"{part} must be callable, as in {part}={example}: {given!r:.60}.")
        if not isinstance(self.instructions, str):
            raise TypeError(f"instructions must be a string, not {self.instructions!r:.60}.")
        if not isinstance(self.max_steps, int) or self.max_steps < 1:
            raise ValueError(f"max_steps must be a whole number, 1 or more: {self.max_steps!r}.")
        if not isinstance(self.budget, Budget):
            raise TypeError(f"budget must be like Budget(tokens=5000), not {self.budget!r:.60}.")


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _is_own(part: Callable[..., Any]) -> bool:
    function = getattr(part, "func", part)  # look inside functools.partial
    return not (getattr(function, "__module__", None) or "").startswith("agentlab.")
