"""A call that outlives its timeout, or Stop, happens at most once, and its end is shown."""

import asyncio
import datetime
import threading
import time
from _thread import interrupt_main

import pytest

from agentlab import Agent, Budget, Memory, Reply, Run, tool
from agentlab.records import Usage
from agentlab.threads import finishes_in
from helpers import FIXTURES, call, calling, scripted

PAY = calling(call("pay", order="A101"))


@pytest.fixture(params=["run", "arun"])
def ask(request):
    if request.param == "run":
        return lambda agent: agent.run("Go.")
    return lambda agent: asyncio.run(agent.arun("Go."))


class Bank:
    """Its payments do not end until they are released."""

    def __init__(self):
        self.started, self.released = [], threading.Event()

    def pay(self, order: str) -> str:
        """Pay."""
        self.started.append(order)
        self.released.wait(30)
        return f"Paid {order}."

    def release(self, run):
        self.released.set()
        assert all(
            finishes_in(each.future, 30) for each in run.agent.memory.short_term.abandoned_calls
        )


def results(run):
    return [seen for _, seen in run.all_calls()]


def test_a_call_that_is_still_running_is_not_started_again(ask):
    bank, other = Bank(), calling(call("pay", order="A102"))
    run = ask(scripted(PAY, PAY, other, tools=[tool(timeout=0.05)(bank.pay)]))
    assert [seen.status for seen in results(run)] == ["timeout"] * 3
    assert "not started again" in results(run)[1].text
    assert repr(run).count("cannot be stopped, and is still running") == 2
    bank.release(run)
    assert sorted(bank.started) == ["A101", "A102"]


def test_a_late_result_is_shown_saved_and_given_to_the_next_try_alone():
    bank = Bank()
    agent = scripted(PAY, "Sorry.", PAY, PAY, "Done.", tools=[tool(timeout=0.2)(bank.pay)])
    first = agent.run("Pay.")
    filled_in = threading.Event()
    agent.memory.short_term.abandoned_calls[0].future.add_done_callback(
        lambda future: filled_in.set()
    )
    bank.release(first)
    filled_in.wait(30)
    first.save("run.json")
    for run in (first, Run.load("run.json")):
        assert "pay(order='A101') finished later: Paid A101." in repr(run)
    late, anew = results(agent.run("Try again, and then pay once more."))
    assert "not started again" in late.text and "Paid A101." in late.text
    assert (anew.text, bank.started) == ("Paid A101.", ["A101", "A101"])


def test_another_conversation_never_gets_a_late_result():
    bank = Bank()
    pay = tool(timeout=0.2)(bank.pay)
    bank.release(scripted(PAY, "Sorry.", tools=[pay]).run("Pay."))
    assert results(scripted(PAY, "Done.", tools=[pay]).run("Pay."))[0].text == "Paid A101."


def test_stop_says_what_it_could_not_stop():
    bank = Bank()

    @tool(timeout=60)
    def pay(order: str):
        """Pay."""
        bank.released.wait(0.1)  # until the loop is waiting for it
        interrupt_main()
        return bank.pay(order)

    agent = scripted(PAY, PAY, "Done.", tools=[pay])
    with pytest.raises(KeyboardInterrupt) as raised:
        agent.run("Pay.")
    assert "is still running" in raised.value.__notes__[0]
    assert "is still running" in repr(agent.last_run)
    bank.released.set()
    assert "Paid A101." in results(agent.run("Again."))[0].text and bank.started == ["A101"]


def test_a_timeout_cancels_an_async_tool_and_a_second_try_starts_afresh(ask):
    log = []

    @tool(timeout=0.2)
    async def pay(order: str):
        """Pay."""
        try:
            await asyncio.sleep(0 if log else 60)
            log.append("paid")
        finally:
            log.append("closed")

    run = ask(scripted(PAY, PAY, "Done.", tools=[pay]))
    assert [seen.status for seen in results(run)] == ["timeout", "ok"]
    assert log == ["closed", "paid", "closed"] and "was cancelled" in repr(run)


def test_stop_cancels_an_async_tool():
    async def pay(order: str):
        """Pay."""
        await asyncio.sleep(0.1)
        interrupt_main()
        await asyncio.sleep(60)

    agent = scripted(PAY, tools=[pay])
    with pytest.raises(KeyboardInterrupt):
        agent.run("Pay.")
    assert [late.outcome for late in agent.last_run.late_calls] == ["was cancelled"]


@pytest.mark.parametrize("through", ["as_tool", "a function"])
def test_a_child_that_timed_out_starts_no_tool(through):
    bank, ended = Bank(), threading.Event()

    def slow_model(context):
        bank.released.wait(30)
        return PAY

    def clerk(request: str):
        """Pay."""
        try:
            return inner(request)
        finally:
            ended.set()

    child = Agent(model=slow_model, tools=[bank.pay])
    inner = child.as_tool("inner", "Pays.") if through == "as_tool" else child.run
    asks = calling(call("clerk", request="Pay."))
    run = scripted(asks, "Sorry.", tools=[tool(timeout=0.5)(clerk)]).run("Go.")
    bank.released.set()
    assert ended.wait(30) and bank.started == []
    assert run.steps[0].children[0].stop.reason == "interrupted"


def test_a_child_that_paid_before_it_timed_out_is_not_started_again():
    bank, go_on, asks = Bank(), threading.Event(), calling(call("clerk", request="Pay."))
    bank.released.set()

    def child_model(context):
        if context.messages[-1].role == "user":
            return PAY
        go_on.wait(30)
        return calling(call("pay", order="A102"))

    def lead_model(context):
        if context.messages[-1].role == "tool":
            go_on.set()
        return asks if len(context.messages) < 5 else Reply("Done.")

    clerk = Agent(model=child_model, tools=[bank.pay]).as_tool("clerk", "Pays.")
    run = Agent(model=lead_model, tools=[tool(timeout=0.5)(clerk)]).run("Go.")
    assert bank.started == ["A101"]
    assert 'It had called pay({"order": "A101"}): Paid A101.' in run.steps[1].observations[0].text


def test_the_sample_of_version_3_opens():
    run = Run.load(FIXTURES / "run-v3.json")
    assert [seen.reused for seen in results(run)] == [True, False]
    assert [late.outcome for late in run.late_calls] == ["finished later: Paid A101"]


@pytest.mark.parametrize("way", ["replaced", "cleared"])
def test_an_agent_whose_conversation_was_reset_gives_no_late_result(way):
    bank = Bank()
    agent = scripted(PAY, "Sorry.", PAY, "Done.", tools=[tool(timeout=0.2)(bank.pay)])
    bank.release(agent.run("Pay."))
    if way == "replaced":
        agent.memory = Memory()
    agent.memory.short_term.messages.clear()
    assert results(agent.run("Pay."))[0].text == "Paid A101."


def test_work_that_an_async_tool_gave_to_a_thread_is_not_started_again(ask):
    bank = Bank()

    @tool(timeout=0.3)
    async def pay(order: str):
        """Pay."""
        return await asyncio.to_thread(bank.pay, order)

    def model(context):
        if context.messages[-1].role == "tool":
            bank.released.set()
        return PAY if len(context.messages) < 5 else Reply("Done.")

    run = ask(Agent(model=model, tools=[pay]))
    assert "may have been done" in results(run)[1].text and bank.started == ["A101"]


def test_a_call_that_waits_for_a_busy_event_loop_does_not_start_after_a_cancel():
    bank, replied = Bank(), threading.Event()
    bank.released.set()

    async def main():
        agent = Agent(model=lambda context: replied.set() or PAY, tools=[bank.pay])
        task = asyncio.create_task(agent.arun("Pay."))
        await asyncio.sleep(0)
        replied.wait(30)
        time.sleep(0.1)  # the call is sent meanwhile
        task.cancel()
        await asyncio.wait([task])
        return agent.last_run.stop.reason

    assert (asyncio.run(main()), bank.started) == ("interrupted", [])


def test_what_a_child_spends_after_its_timeout_counts():
    bank = Bank()

    def slow_model(context):
        bank.released.wait(30)
        return Reply("Late.", usage=Usage(1000, 0))

    def wait():
        """Wait for the child."""
        bank.released.set()
        while agent.last_run.late_calls[0].outcome is None:
            time.sleep(0.01)

    clerk = tool(timeout=0.2)(Agent(model=slow_model).as_tool("clerk", "Is slow."))
    replies = calling(call("clerk", request="Go.")), calling(call("wait")), "Done."
    agent = scripted(*replies, tools=[clerk, wait], budget=Budget(tokens=900))
    assert agent.run("Go.").stop.reason == "token_budget"


def test_a_timed_tool_takes_arguments_that_json_cannot_hold():
    @tool(timeout=30)
    def book(hours: dict[datetime.date, int]):
        """Book."""
        return "Booked."

    run = scripted(calling(call("book", hours={"2026-01-01": 2})), "Done.", tools=[book]).run("Go.")
    assert results(run)[0].text == "Booked."
