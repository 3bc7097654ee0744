import copy
import subprocess
import sys
from functools import partial

import pytest

from agentlab import Agent, Decision, Message, ModelError, Reply, Run, Scratchpad, ToolCall, tool
from agentlab.assembler import assemble
from agentlab.loop.safeguards import PartError
from agentlab.records import PARTS
from helpers import add, assert_paired, call, calling, echo, scripted


def test_a_call_then_an_answer():
    agent = scripted(calling(call("add", a=4, b=9)), "13")
    run = agent.run("4 + 9?")
    assert (run.answer, run.stop.reason, len(run.steps)) == ("13", "answered", 2)
    shown = [(m.role, m.text) for m in run.steps[1].context.messages]
    assert shown == [("user", "4 + 9?"), ("assistant", ""), ("tool", "13")]
    assert run.usage.estimated and run.usage.input_tokens == sum(
        s.context.tokens for s in run.steps
    )
    assert agent.last_run is run


def test_steps_yields_each_part_and_runs_nothing_early():
    ran = []

    def note() -> None:
        """Note."""
        ran.append(1)

    events = scripted(calling(call("note"), call("note")), "ok", tools=[note]).steps("Go")
    seen = [(event.part, len(ran)) for event in events]
    assert seen[:5] == [("assemble", 0), ("model", 0), ("parse", 0), ("execute", 1), ("execute", 2)]
    assert [part for part, _ in seen[7:]] == [part for part in PARTS if part != "execute"]


def test_memory_lasts_and_the_model_can_be_swapped():
    agent = scripted("one")
    agent.run("first")
    agent.model = lambda context: Reply(text=context.messages[0].text)
    assert agent.run("second").answer == "first"


def never(run, budget):
    return None


def test_the_loop_stops_even_if_should_stop_never_does():
    run = scripted(*[calling(call("add", a=1, b=1))] * 9, max_steps=4, should_stop=never).run("Go")
    assert (run.stop.reason, len(run.steps), run.answer) == ("step_budget", 4, None)
    assert scripted("hi", should_stop=never).run("Go").answer == "hi"


@pytest.mark.parametrize("finish", ["truncated", "refused"])
def test_nothing_runs_from_an_unfinished_reply_whatever_the_parser_says(finish):
    def trusting(reply, context):
        return Decision(calls=[ToolCall("add", {"a": 1, "b": 1})], answer="half")

    agent = scripted(Reply("half", [call("add", a=1, b=1)], finish), parse=trusting)
    run = agent.run("Go")
    assert (run.stop.reason, run.answer, run.steps[0].observations) == (finish, None, ())
    assert_paired(agent.memory.short_term.messages)


def test_ids_are_legal_and_unique_across_the_conversation():
    reply = calling(
        *(call("echo", given, text="x") for given in ["", "same", "same", "a b", "call_2"])
    )
    agent = scripted(reply, "ok", reply, "ok")
    runs = [agent.run("Go"), agent.run("Again")]
    ids = [each.id for run in runs for each in run.steps[0].decision.calls]
    assert len(set(ids)) == 10 and ids[1] == "same"
    assert all(each and " " not in each for each in ids)
    assert_paired(agent.memory.short_term.messages)


def test_a_rejected_call_never_reaches_the_executor():
    run = scripted(calling(call("nope")), "ok", execute=lambda call, tools: 1 / 0).run("Go")
    assert run.steps[0].observations[0].status == "rejected"
    assert "add, echo" in run.steps[1].context.messages[-1].text


def test_an_error_with_no_call_is_feedback():
    run = scripted("", "ok").run("Go")
    assert run.steps[1].context.messages[-1].role == "feedback"


def test_a_provider_failure_keeps_the_steps_and_the_last_context():
    run = scripted(calling(call("add", a=1, b=1))).run("Go")
    assert (run.stop.reason, len(run.steps)) == ("model_error", 1)
    assert "no replies left" in run.stop.detail
    assert run.trace[-1].context.messages[-1].text == "2"


@pytest.mark.parametrize("part", PARTS)
def test_a_bug_raises_naming_the_part(part):
    agent = scripted(calling(call("add", a=1, b=1)), "ok")
    setattr(agent, part, lambda *arguments: 1 / 0)
    with pytest.raises(PartError, match=f"The {part} part failed. ZeroDivisionError"):
        agent.run("Go")
    assert agent.last_run.stop.reason == "interrupted"
    assert agent.last_run.own_parts == (part,)
    assert_paired(agent.memory.short_term.messages)


@pytest.mark.parametrize("part", PARTS[:4])
def test_a_missing_return_is_named(part):
    agent = scripted(calling(call("add", a=1, b=1)))
    setattr(agent, part, lambda *arguments: None)
    with pytest.raises(PartError, match="`return` missing"):
        agent.run("Go")


def test_a_configured_package_part_is_not_the_learners():
    assert scripted("ok", assemble=partial(assemble, token_limit=9)).run("Go").own_parts == ()


def test_ctrl_c_is_raised_and_leaves_every_call_answered():
    def slow() -> None:
        """Slow."""
        raise KeyboardInterrupt

    reply = calling(call("add", a=1, b=1), call("slow"), call("add", a=2, b=2))
    agent = scripted(reply, "ok", tools=[add, slow])
    with pytest.raises(KeyboardInterrupt):
        agent.run("Go")
    assert agent.last_run.stop.reason == "interrupted"
    shown = agent.run("Again").steps[0].context.messages
    assert_paired(shown)
    assert [m.failed for m in shown if m.role == "tool"] == [False, True, True]


@pytest.mark.parametrize("parts_taken", range(1, 8))
def test_a_run_left_half_way_does_not_spoil_the_next(parts_taken):
    agent = scripted(calling(call("add", a=1, b=1), call("echo", text="x")), "ok", "ok")
    events = agent.steps("Go")
    for _ in range(parts_taken):
        left = next(events).run
    assert_paired(agent.run("Again").steps[0].context.messages)
    assert left.stop.reason == "interrupted" and list(events) == []


@pytest.fixture
def till():
    paid = []

    @tool(needs_approval=True)
    def pay(amount: int) -> str:
        """Pay."""
        paid.append(amount)
        return "paid"

    def make(*calls):
        return scripted(calling(*calls), "done", tools=[pay, echo]), paid

    return make


def test_each_pause_is_answered_once(till):
    agent, paid = till(call("echo", text="x"), call("pay", amount=1), call("pay", amount=2))
    first = agent.run("Go")
    assert (first.stop.reason, paid) == ("awaiting_approval", [])
    second = agent.resume(first, approve=True)
    assert (second.pending_call.arguments, paid) == ({"amount": 2}, [1])
    with pytest.raises(ValueError, match="answered already"):
        agent.resume(first, approve=True)
    third = agent.resume(second, approve=False)
    assert (third.answer, paid) == ("done", [1])
    assert [seen.status for seen in third.steps[0].observations] == ["ok", "ok", "denied"]
    assert len(first.steps[0].observations) == 1 and first.stop.reason == "awaiting_approval"


def test_nobody_is_asked_to_approve_a_call_that_cannot_run(till):
    agent, paid = till(call("pay", amount="lots"))
    assert (agent.run("Go").answer, paid) == ("done", [])


def test_only_the_live_pause_and_a_real_yes_count(till):
    agent, paid = till(call("pay", amount=1))
    run = agent.run("Go")
    run.save("run.json")
    with pytest.raises(ValueError, match="from a file"):
        agent.resume(Run.load("run.json"), approve=True)
    with pytest.raises(TypeError, match="True or False"):
        agent.resume(run, approve="no")
    assert_paired(agent.run("Never mind").steps[0].context.messages)
    with pytest.raises(ValueError, match="moved on"):
        agent.resume(run, approve=True)
    assert paid == []


def test_the_scratchpad_outlives_a_pause_but_not_the_task(till):
    agent, _ = till(call("pay", amount=1))
    agent.memory = pad = Scratchpad()
    pad.remember("plan", "pay")
    done = agent.resume(agent.run("Go"), approve=True)
    assert done.steps[1].context.notes == ("plan: pay",)
    assert pad.recall("plan") is None


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"model": "simulated"}, "connect"),
        ({"tools": add}, "list"),
        ({"tools": [add, add]}, "Rename"),
        ({"tools": [add(1, 2)]}, "no brackets"),
        ({"max_steps": 0}, "1 or more"),
        ({"budget": 100}, "Budget"),
        ({"memory": []}, "ShortTermMemory"),
        ({"instructions": ["a"]}, "string"),
    ],
)
def test_bad_settings_name_the_fix(settings, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        Agent(**{"model": lambda context: Reply("hi"), **settings})


def test_a_model_error_has_no_traceback_in_jupyter():
    assert ModelError("Start it.")._render_traceback_() == ["ModelError: Start it."]


def test_importing_the_package_loads_no_library():
    heavy = "pydantic openai anthropic IPython ipywidgets pandas matplotlib filelock dotenv tqdm"
    code = "import sys; from agentlab import Agent, tool\n"
    code += f"print({heavy.split()} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_copy_of_an_agent_runs_with_its_own_parts():
    twin = copy.copy(scripted("original"))
    twin.model = lambda context: Reply("twin")
    assert twin.run("Go").answer == "twin"


def test_an_id_put_in_memory_by_hand_is_not_used_again():
    agent = scripted("ok", calling(call("add", "mine", a=1, b=1)), "ok")
    agent.run("Hello")
    made = Message("assistant", calls=[call("add", "mine")])
    agent.memory.short_term.add(made, Message("tool", "2", call_id="mine"))
    assert agent.run("Go").steps[0].decision.calls[0].id != "mine"
