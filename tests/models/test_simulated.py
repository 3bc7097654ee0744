from functools import partial
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlab import Agent, Context, LongTermMemory, Message, ModelError, connect
from agentlab.assembler import assemble
from agentlab.course.shop import get_order_status, get_refund_policy
from helpers import add, call


def get_weather(city: str, unit: Literal["celsius", "kelvin"] = "celsius"):
    """Get the forecast for a city."""
    return "Sunny."


def word_count(text: str):
    """Count the words in a text."""
    return len(text.split())


def convert(amount: float, source: str, target: str):
    """Change money between currencies."""
    return amount


def total(values: list[int]):
    """Total a list."""
    return sum(values)


TOOLS = [get_order_status, get_refund_policy, get_weather, word_count, convert, total, add]


def simulated(tools=TOOLS, **settings):
    return Agent(model=connect("simulated"), tools=tools, **settings)


def calls(run):
    return [(c.name, *c.arguments.values()) for step in run.steps for c in step.decision.calls]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Can I return order A101?", [("get_order_status", "A101"), ("get_refund_policy",)]),
        ("Where are A101 and A102?", [("get_order_status", "A101"), ("get_order_status", "A102")]),
        ("what's the weather in new york?", [("get_weather", "new york")]),
        ("Forecast for São Paulo in kelvin", [("get_weather", "São Paulo", "kelvin")]),
        ("How many words are in 'to be or not'?", [("word_count", "to be or not")]),
        ("Convert 1,200.5 USD to EUR", [("convert", 1200.5, "USD", "EUR")]),
        ("Add 4 and 4", [("add", 4, 4)]),
        ("Total 1, 2 and -3", [("total", [1, 2, -3])]),
        ("Hello!", []),
    ],
)
def test_it_uses_tools_that_it_has_never_seen(text, expected):
    assert calls(simulated().run(text)) == expected


def test_it_asks_for_what_is_missing_and_takes_a_follow_up():
    agent = simulated()
    assert agent.run("Where is my order?").answer == "Which order id do you mean?"
    assert agent.run("A102").answer == "Order A102 is out for delivery."


@pytest.mark.parametrize(("limit", "knows"), [(3000, True), (1, False)])
def test_it_knows_only_what_it_is_shown(limit, knows):
    agent = simulated(assemble=partial(assemble, token_limit=limit))
    agent.run("My name is Asha.")
    assert ("Asha" in agent.run("What is my name?").answer) == knows
    assert ("my name?" in agent.run("What did I just ask?").answer) == knows
    agent.run("Where is order A102?")
    assert ("A102" in agent.run("Where is my order now?").answer) == knows


def test_it_reads_notes():
    notes = LongTermMemory("notes.json")
    notes.remember("last order", "A104")
    assert calls(simulated(memory=notes).run("Where is my order?")) == [
        ("get_order_status", "A104")
    ]


def test_a_blurred_description_loses_the_tool():
    def helper(thing: str):
        """Does stuff."""

    assert (
        simulated([helper]).run("What is the weather in Lima?").answer.startswith("I do not know")
    )


def test_the_instructions_that_it_follows():
    rules = 'Start every answer with "Hi." End every answer with "Bye." Never use add.'
    run = simulated([add], instructions=rules).run("Add 1 and 2")
    assert run.answer.startswith("Hi. ") and run.answer.endswith(" Bye.") and not calls(run)


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([Message("tool", "3", call_id="c1")], "no call"),
        ([Message("assistant", calls=[call("add", "c1")])], "no result"),
        ([Message("user", "x" * 20_000)], "too long"),
    ],
)
def test_it_refuses_what_an_api_would(messages, cause):
    with pytest.raises(ModelError, match=cause):
        connect("simulated")(Context(messages=[Message("user", "Hi"), *messages]))


@given(
    st.lists(st.sampled_from(["add", "weather", "order", "1", "A101", "'"]) | st.text(max_size=9))
)
def test_it_always_answers(words):
    assert simulated().run(" ".join(["So", *words])).stop.reason == "answered"
