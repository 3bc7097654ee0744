"""The kernel's side of the relay in the debugger."""

import json

import pytest

from agentlab import Agent, connect, debug, tool
from agentlab.models import record
from agentlab.models.relay import Relay
from helpers import add, call, calling, scripted
from views.test_session import send

ADD = '{"calls": [{"name": "add", "arguments": {"a": 1, "b": 2}}]}'


@pytest.fixture(autouse=True)
def no_input(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *prompt: pytest.fail("It asked for input."))


def started(model=None, tools=(add,), until="end"):
    debugger = debug(Agent(model=model or Relay(), tools=tools))
    send(debugger, "ask", text="Add")
    send(debugger, "advance", until=until)
    return debugger


def waiting(debugger):
    return json.loads(debugger.data)["session"]["relay"]


def paste(debugger, text, confirmed=False):
    return send(debugger, "paste", turn=waiting(debugger)["turn"], text=text, confirmed=confirmed)


@pytest.mark.parametrize(
    "make", [Relay, lambda: record(Relay(), "r.json"), lambda: connect("relay", on_text=print)]
)
def test_after_run_on_only_pastes_are_needed_and_a_bad_one_costs_nothing(make):
    debugger = started(make())
    assert "a new chat" in waiting(debugger)["where"] and waiting(debugger)["whole"] is None
    second = paste(debugger, ADD)["relay"]
    assert "same chat" in second["where"] and "## Tools" in second["whole"]
    again = paste(debugger, '{"answer": "3')["relay"]
    assert "cannot be read" in again["problem"] and again | {"problem": None} == second
    assert paste(debugger, ADD)["relay"]["unconfirmed"] == ADD
    assert paste(debugger, ADD, confirmed=True)["relay"]["problem"] is None
    assert "same chat" in waiting(debugger)["where"]
    assert "final answer" in paste(debugger, "It is 3.")["relay"]["problem"]
    assert paste(debugger, "It is 3.", confirmed=True)["answer"] == "It is 3."
    assert len(debugger.runs[0].trace) == 3


def test_a_recorded_reply_is_not_asked_for_again():
    paste(started(record(Relay(), "r.json")), "Hello.", confirmed=True)
    assert started(record(Relay(), "r.json")).runs[0].answer == "Hello."


@pytest.mark.parametrize(("until", "then"), [("part", "parse"), ("step", "assemble")])
def test_a_paste_goes_only_as_far_as_was_asked(until, then):
    assert paste(started(until=until), ADD)["next"] == then


@pytest.mark.parametrize(("action", "details"), [("paste", {"text": ADD}), ("give_up", {})])
def test_a_late_paste_or_giving_up_is_not_used(action, details):
    debugger = started()
    turn = waiting(debugger)["turn"]
    paste(debugger, ADD)
    assert "not waiting any more" in send(debugger, action, turn=turn, **details)["problem"]
    assert len(debugger.runs[0].steps) == 1 and debugger.runs[0].stop is None


def test_giving_up_keeps_the_steps_and_the_next_request_starts_a_new_chat():
    debugger = started()
    paste(debugger, ADD)
    assert send(debugger, "give_up", turn=waiting(debugger)["turn"])["relay"] is None
    assert debugger.runs[0].stop.reason == "model_error" and len(debugger.runs[0].steps) == 1
    send(debugger, "ask", text="Again")
    assert "a new chat" in send(debugger, "advance", until="end")["relay"]["where"]


def test_a_fork_does_not_go_to_a_chat_that_may_have_seen_the_original():
    debugger = started()
    paste(debugger, ADD)
    send(debugger, "fork", version=0, run=0, step=1, edit={"result": "Seven"})
    relay = send(debugger, "advance", until="end")["relay"]
    assert "a new chat" in relay["where"] and "Seven" in relay["text"]


def test_a_finished_runs_debugger_offers_it_after_an_approval_and_a_fork():
    @tool(needs_approval=True)
    def pay():
        """Pay."""
        return "Paid."

    agent = scripted(calling(call("pay")), tools=[pay])
    debugger = debug(paused := agent.run("Pay"))
    agent.model = Relay()
    send(debugger, "answer", version=0, call=paused.pending_call.id, approve=True)
    assert paste(debugger, "Done.", confirmed=True)["answer"] == "Done."
    send(debugger, "fork", version=0, run=0, step=1, edit={"result": "No money."})
    assert paste(debugger, "Sorry.", confirmed=True)["answer"] == "Sorry."


def test_a_relay_that_is_out_of_reach_says_so():
    def consult():
        """Ask another agent."""
        return Agent(model=Relay()).run("Hi").stop.detail

    debugger = started(tools=[consult])
    relay = paste(debugger, '{"name": "consult", "arguments": {}}')["relay"]
    assert "Use agent.run(...) in a cell" in relay["text"]
    stop = started(lambda context: Relay()(context)).runs[0].stop
    assert stop.reason == "model_error" and "Use agent.run(...) in a cell" in stop.detail
