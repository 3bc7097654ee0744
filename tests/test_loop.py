"""The loop behaves as its diagram reads: each event is one part's one turn, and nothing else."""

import pytest

from agentlab import Agent, ModelError, Reply, ToolCall, fork, tool
from agentlab.loop.safeguards import PartError
from agentlab.records import PARTS

TO_PARSE = ["assemble", "model", "parse"]
TO_THE_END = ["remember", "should_stop", *TO_PARSE, "remember", "should_stop"]


def look() -> str:
    """Look."""
    return "Seen."


@tool(needs_approval=True)
def pay() -> str:
    """Pay."""
    return "Paid."


def watched(*names, broken=None, error=None):
    """An agent whose model calls those tools and then answers, and a list of the parts that ran."""

    def model(context):
        is_first = context.messages[-1].role == "user"
        return Reply(calls=[ToolCall(name) for name in names]) if is_first else Reply("Done.")

    def noting(part, function):
        def noted(*arguments):
            ran.append(part)
            if part == broken:
                raise error
            return function(*arguments)

        return noted

    ran, agent = [], Agent(model=model, tools=[look, pay])
    for part in PARTS:
        setattr(agent, part, noting(part, getattr(agent, part)))
    return agent, ran


def test_each_event_follows_one_turn_of_the_part_that_it_names():
    agent, ran = watched("look", "look")
    for number, event in enumerate(agent.steps("Go."), 1):
        assert (len(ran), ran[-1]) == (number, event.part)
    assert ran == [*TO_PARSE, "execute", "execute", *TO_THE_END]


def test_nothing_runs_after_a_model_error():
    agent, ran = watched("look", broken="model", error=ModelError("Down."))
    assert [event.part for event in agent.steps("Go.")] == ran == ["assemble", "model"]
    assert (agent.last_run.stop.reason, agent.open_run) == ("model_error", None)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize(
    ("error", "raised"), [(KeyError(), PartError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_nothing_runs_after_a_bug_or_an_interrupt(part, error, raised):
    agent, ran = watched("look", broken=part, error=error)
    with pytest.raises(raised):
        agent.run("Go.")
    assert ran == list(PARTS[: PARTS.index(part) + 1])
    assert part in agent.last_run.stop.detail and agent.open_run is None


@pytest.mark.parametrize(("approve", "calls"), [(True, 2), (False, 1)])
def test_a_resumed_run_goes_on_from_the_call_that_waited(approve, calls):
    agent, ran = watched("look", "pay", "look")
    paused = agent.run("Go.")
    assert ran == [*TO_PARSE, "execute"]
    ran.clear()
    assert agent.resume(paused, approve=approve).answer == "Done."
    assert ran == [*["execute"] * calls, *TO_THE_END]


def test_a_fork_goes_on_from_the_part_after_its_edit():
    agent, ran = watched("look")
    run = agent.run("Go.")
    ran.clear()
    fork(run, 1, result="Nothing there.")
    assert ran == TO_THE_END


def test_a_run_that_was_left_for_a_new_request_takes_no_more_turns():
    agent, ran = watched("look")
    events = agent.steps("First.")
    left = next(events).run
    agent.run("Second.")
    ran.clear()
    assert (list(events), ran, left.stop.reason) == ([], [], "interrupted")
