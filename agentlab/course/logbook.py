"""The record-keeping for lesson 09's home-made loop, so that the debugger can open its runs."""

from collections.abc import Sequence
from dataclasses import replace

from agentlab.agent import Agent
from agentlab.records import Context, Decision, Observation, Reply, Step, Stop, source_of
from agentlab.run import Run
from agentlab.safeguards import expect, usage_of


def make_step(
    agent: Agent,
    context: Context,
    reply: Reply,
    decision: Decision,
    observations: Sequence[Observation],
) -> Step:
    """Put what the parts returned into one record."""
    step = Step(source_of(agent.model), context, reply, usage_of(reply, context), decision)
    return replace(step, observations=observations, instructions=agent.instructions)


def start_run(agent: Agent, request: str) -> Run:
    """Store the request in memory, and begin an empty run."""
    return agent._begin(request)


def add_step(run: Run, step: Step) -> None:
    """Add the step to the run, with a note of what memory holds after it."""
    memory = run.agent.memory.snapshot()
    run.trace.append(replace(expect(Step, step), memory=memory, reached="should_stop"))


def end_run(run: Run, stop: Stop) -> Run:
    """Write down why the run ended, clear the scratchpad, and return the run."""
    run.stop = expect(Stop, stop)
    run.record(stop=stop)
    run.agent._end_task()
    return run
