"""An agent, or a sub-agent, that two users share. And the limits that bind a whole team."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentlab import Agent, Budget, Context, Memory, Message, Reply, tool
from agentlab.course.evaluation import Task, evaluate
from agentlab.models import ScriptedModel
from agentlab.records import Usage
from agentlab.views.plots import calls_figure
from agentlab.views.tables import run_table
from helpers import call, calling, scripted

WAYS = {
    "run": lambda agent, text: agent.run(text),
    "steps": lambda agent, text: list(agent.steps(text))[-1].run,
    "arun": lambda agent, text: asyncio.run(agent.arun(text)),
}


@pytest.mark.parametrize("second", WAYS)
@pytest.mark.parametrize("first", WAYS)
def test_a_busy_agent_refuses_a_second_request(first, second):
    started, go_on = threading.Event(), threading.Event()

    def model(context):
        started.set()
        go_on.wait(30)
        return Reply(" ".join(each.text for each in context.messages if each.role == "user"))

    agent = Agent(model=model)
    with ThreadPoolExecutor() as pool:
        working = pool.submit(WAYS[first], agent, "First.")
        started.wait(30)
        with pytest.raises(RuntimeError, match="an Agent for each user"):
            WAYS[second](agent, "Second.")
        go_on.set()
    assert working.result().answer == "First."
    assert agent.run("Third.").answer == "First. Third."


def test_another_thread_cannot_take_over_between_two_steps():
    agent = scripted("One.", "Two.")
    next(events := agent.steps("First."))
    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(agent.run, "Second.").exception(), RuntimeError)
        events.close()
        assert pool.submit(agent.run, "Second.").result().answer == "One."


@pytest.mark.parametrize("way", ["run", "steps"])
def test_a_tool_cannot_give_its_own_agent_a_request(way):
    def again():
        """Ask again."""
        return agent.run("Inner.")

    agent = scripted(calling(call("again")), "Done.", tools=[again])
    run = WAYS[way](agent, "Outer.")
    assert "still working" in run.steps[0].observations[0].text and run.answer == "Done."


def test_each_call_of_a_sub_agent_has_its_own_scratchpad():
    memory = Memory()

    def note(text: str):
        """Note."""
        memory.scratchpad.remember("account", text)

    @tool(needs_approval=True)
    def pay():
        """Pay."""
        return memory.scratchpad.recall("account")

    def clerk(context):
        if (last := context.messages[-1]).role == "user":
            assert not context.notes
            return calling(call("note", text=last.text), call("pay"))
        return Reply(last.text)

    worker = Agent(model=clerk, tools=[note, pay], memory=memory).as_tool("clerk", "Pays.")
    desks = [scripted(calling(call("clerk", request=n)), "Done.", tools=[worker]) for n in "AB"]
    paused = [desk.run("Go.") for desk in desks]
    assert memory.scratchpad.notes == {}
    ended = [desk.resume(run, approve=True) for desk, run in zip(desks, paused, strict=True)]
    assert [run.steps[0].observations[0].text for run in ended] == ["A", "B"]


@pytest.mark.parametrize("way", ["as_tool", "run", "a bare call", "a child's children"])
def test_a_budget_is_passed_by_one_model_call_at_most(way):
    model = ScriptedModel(*[Reply("Fine.", usage=Usage(900, 100))] * 30)
    ask = {
        "run": lambda text: Agent(model=model).run(text),
        "a bare call": lambda text: model(Context(messages=[Message("user", text)])),
    }.get(way, Agent(model=model).as_tool("worker", "Checks."))

    def check_all():
        """Check."""
        return [ask("Check.") for _ in range(30)]

    first = Reply(calls=[call("check_all")], usage=Usage(5, 5))
    lead = scripted(first, "Done.", tools=[check_all])
    if way == "a child's children":
        first = Reply(calls=[call("lead", request="Go.")], usage=Usage(5, 5))
        lead = scripted(first, "Done.", tools=[lead.as_tool("lead", "Leads.")])
    lead.budget = Budget(tokens=2500)
    run = lead.run("Go.")
    assert (len(model.contexts), run.stop.reason) == (3, "token_budget")


def test_a_setting_that_is_given_replaces_that_of_the_tool_inside():
    guarded = tool(timeout=5, needs_approval=True, max_result=10)(scripted().tools["add"])
    kept, freed = tool(guarded), tool(timeout=None, needs_approval=False, max_result=None)(guarded)
    assert (kept.timeout, kept.needs_approval, kept.max_result) == (5, True, 10)
    assert (freed.timeout, freed.needs_approval, freed.max_result) == (None, False, None)


def test_whatever_reads_a_run_sees_its_childrens_calls():
    def make(world):
        clerk = scripted(calling(call("add", a=1, b=2)), "Three.").as_tool("clerk", "Adds.")
        lead = scripted(calling(call("clerk", request="Add.")), "Done.", tools=[])
        lead.tools = [clerk]
        return lead

    tasks = [Task("Go.", must_not_call="add"), Task("Go.", must_call="add")]
    table = evaluate(make, tasks, progress=False)
    assert list(table["why"]) == ["called add", ""]
    run = table["run"][0]
    assert run_table(run)["child calls"][1] == ['add({"a": 1, "b": 2})']
    labels = calls_figure(run).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["clerk", "\u21b3 add"]
    with pytest.raises(ValueError, match="Did you mean clerk"):
        evaluate(make, [Task("Go.", must_call="clerks")])


def test_stepping_holds_the_agent_only_until_its_run_stops_and_in_whichever_thread():
    started, go_on = threading.Event(), threading.Event()
    agent = Agent(model=lambda context: started.set() or (go_on.wait(30) and Reply("Done.")))
    next(events := agent.steps("First."))
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(next, events)
        started.wait(30)
        with pytest.raises(RuntimeError, match="still working"):
            agent.run("Second.")
        go_on.set()
        turn.result()
        while not next(events).run.stop:
            pass
        assert pool.submit(agent.run, "Third.").result().answer == "Done."
