import asyncio
import threading
import time

import pytest

from agentlab import Agent, Budget, Reply, Run, Tool, ToolCall, compare, fork, tool
from agentlab.loop.children import MOST_LEVELS
from agentlab.loop.subagents import NoAnswer
from agentlab.models import ScriptedModel
from agentlab.records import Usage
from agentlab.views.debugger.session import Session


def asks(name="helper", times=1):
    return Reply(calls=[ToolCall(name, {"request": "Do it."})] * times, usage=Usage(100, 0))


def lead(helper, times=1, **settings):
    tools = [helper.as_tool("helper", "Helps.")]
    return Agent(model=ScriptedModel(asks(times=times), "Done."), tools=tools, **settings)


def payer(log):
    def look():
        """Looks."""
        log.append("look")

    @tool(needs_approval=True)
    def pay(amount: int):
        """Pays."""
        log.append(amount)

    def model(context):
        if len(context.messages) > 1:
            return Reply(f"Last: {context.messages[-1].text}", usage=Usage(10, 0))
        calls = [ToolCall("look", {}), ToolCall("pay", {"amount": 5})]
        return Reply(calls=calls, usage=Usage(10, 0))

    return Agent(model=model, tools=[look, pay])


def test_each_call_starts_empty_and_leaves_the_agent_as_it_was():
    helper = Agent(model=lambda context: Reply(f"I see {len(context.messages)}."))
    helper.run("Earlier.")
    step = lead(helper, times=2).run("Go.").steps[0]
    assert [seen.text for seen in step.observations] == ["I see 1.", "I see 1."]
    assert [child.started_by for child in step.children] == [0, 1]
    assert len(helper.memory.short_term.messages) == 2


def test_a_child_with_no_answer_is_an_error_that_says_why():
    helper = Agent(model=ScriptedModel(Reply("Half", finish="truncated")))
    (seen,) = lead(helper).run("Go.").steps[0].observations
    assert seen.failed and "truncated" in seen.text


@pytest.mark.parametrize("levels", [1, 2])
def test_a_budget_binds_a_child_while_it_runs(levels):
    def count(n: int):
        """Counts."""
        return n

    def model(context):
        return Reply(calls=[ToolCall("count", {"n": len(context.messages)})], usage=Usage(100, 0))

    agent = Agent(model=model, tools=[count], max_steps=50)
    for _ in range(levels):
        agent = lead(agent, times=2)
    agent.budget = Budget(tokens=450)
    run = agent.run("Go.")
    assert (run.stop.reason, run.usage.total_tokens) == ("token_budget", 500)


@pytest.mark.parametrize("levels", [1, 3])
@pytest.mark.parametrize("approve", [True, False])
def test_a_childs_pause_reaches_the_person_and_nothing_runs_twice(approve, levels, tmp_path):
    agent = payer(log := [])
    for _ in range(levels):
        agent = lead(agent)
    paused = agent.run("Go.")
    assert (str(paused.pending_call), log) == ('pay({"amount": 5})', ["look"])
    paused.save(tmp_path / "run.json")
    assert Run.load(tmp_path / "run.json").pending_call == paused.pending_call
    run = agent.resume(paused, approve=approve)
    assert (run.answer, log) == ("Done.", ["look", 5][: 1 + approve])
    (child,) = run.steps[0].children
    assert child.answer and paused.steps[0].children[0].pending_call
    assert run.spent(1)[0].total_tokens == 100 + child.usage.total_tokens
    with pytest.raises(ValueError, match="answered already"):
        agent.resume(paused, approve=True)


def test_one_yes_in_the_debugger_never_reaches_a_second_childs_call():
    session = Session([lead(payer(log := []), times=2).run("Go.")])
    first = session.pending.id
    session.answer(0, first, True)
    with pytest.raises(ValueError, match="not waiting any more"):
        session.answer(0, first, True)
    assert log == ["look", 5, "look"]


def test_a_yes_to_the_delegation_is_not_a_yes_to_the_childs_call():
    helper = tool(needs_approval=True)(payer(log := []).as_tool("helper", "Helps."))
    agent = Agent(model=ScriptedModel(asks(), "Done."), tools=[helper])
    run = asyncio.run(agent.aresume(agent.run("Go."), approve=True))
    assert (run.pending_call.name, log) == ("pay", ["look"])
    assert (agent.resume(run, approve=True).answer, log) == ("Done.", ["look", 5])


def test_a_pause_that_is_left_tells_the_model_that_some_work_was_done():
    agent = lead(payer(log := []))
    agent.run("Go.")
    result = agent.run("Never mind.").steps[0].context.messages[2]
    assert result.text.startswith("Stopped half way: nobody approved pay") and log == ["look"]


def test_a_fork_that_runs_a_child_again_asks_again():
    agent = lead(payer(log := []))
    run = agent.resume(agent.run("Go."), approve=True)
    assert fork(run, 1, reply=asks(), rerun=True).pending_call.name == "pay"
    assert log == ["look", 5, "look"]


def test_a_pause_with_nobody_to_ask_is_an_error():
    with pytest.raises(NoAnswer, match="nobody can be asked"):
        payer([]).as_tool("helper", "Helps.")("Go.")


def test_endless_delegation_ends_the_whole_run_with_a_reason():
    asked = []
    agent = Agent(model=lambda context: asked.append(1) or asks("again", times=9))
    agent.tools = [agent.as_tool("again", "Asks again.")]
    agent.memory.scratchpad.remember("plan", "keep")
    run = agent.run("Go.")
    assert (run.stop.reason, len(asked)) == ("too_deep", MOST_LEVELS + 1)
    assert run.steps[0].memory.scratchpad == (("plan", '"keep"'),)


def test_an_agent_or_its_run_given_as_a_tool_points_to_as_tool():
    other = Agent(model=ScriptedModel("Hello."))
    for given in (other, other.run, other.arun):
        with pytest.raises(TypeError, match="as_tool"):
            Agent(model=other.model, tools=[given])


def test_a_pause_says_once_that_it_is_a_childs_and_only_the_parent_can_answer_it():
    agent = lead(lead(payer(log := [])))
    run = agent.run("Go.")
    assert run.stop.detail.startswith("In a child run, pay(")
    session = Session([run.paused_child])
    with pytest.raises(ValueError, match="the run that you started"):
        session.answer(0, session.pending.id, True)
    assert Session([run]).state()["pending"]["inside"] == ['helper({"request": "Do it."})'] * 2
    assert (agent.resume(run, approve=True).answer, log) == ("Done.", ["look", 5])


@pytest.mark.parametrize("approve", [True, False])
def test_a_live_debugger_never_shows_a_half_run_call_as_not_run_yet(approve):
    session = Session([], lead(payer([])))
    session.ask("Go.")
    session.advance("end")
    session.answer(0, session.pending.id, approve)
    assert session.state()["next"] == "remember"


def test_an_empty_request_is_explained_in_words_for_the_model():
    with pytest.raises(ValueError, match="Write out the whole task"):
        payer([]).as_tool("helper", "Helps.")(" ")


def test_a_child_that_timed_out_is_not_taken_for_the_next_one_and_stops():
    released, threads = threading.Event(), []

    def model(context):
        if context.messages[0].text == "quick":
            return Reply("Did quick.")
        threads.append(threading.current_thread())
        released.wait(30)
        return Reply("")  # an error, so it would go round again

    helper = tool(timeout=0.5)(Agent(model=model).as_tool("helper", "Helps."))
    calls = [ToolCall("helper", {"request": text}) for text in ("slow", "quick")]
    run = Agent(model=ScriptedModel(Reply(calls=calls), "Done."), tools=[helper]).run("Go.")
    released.set()
    threads[0].join(30)
    slow, quick = run.steps[0].children
    assert (quick.answer, slow.stop.reason, len(slow.steps)) == ("Did quick.", "interrupted", 1)


@pytest.mark.parametrize(("limit", "reason"), [(150, "answered"), (50, "time_budget")])
def test_a_childs_time_before_a_pause_counts_once(limit, reason, monkeypatch):
    skipped = []
    clock = "agentlab.loop.turn.perf_counter"
    monkeypatch.setattr(clock, lambda: time.perf_counter() + sum(skipped))
    helper = payer([])
    helper.tools["look"].function = lambda: skipped.append(100)
    agent = lead(helper, budget=Budget(seconds=limit))
    run = agent.resume(agent.run("Go."), approve=True)
    assert run.steps[0].children[0].stop.reason == reason


def test_compare_sees_a_difference_that_stays_inside_a_child():
    def run_with(result):
        look = Tool.from_schema({"name": "look", "description": "L.", "parameters": {}}, result)
        model = ScriptedModel(Reply(calls=[ToolCall("look", {})]), "Fine.")
        return lead(Agent(model=model, tools=[look])).run("Go.")

    yes, no = (lambda: "yes"), (lambda: "no")
    assert compare(run_with(yes), run_with(yes)).first_difference is None
    found = compare(run_with(yes), run_with(no)).first_difference
    assert (found.step, found.part, found.what) == (1, "execute", "what a child run did")
