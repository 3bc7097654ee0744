"""Lesson 08's examples: a search that finds nothing, and a task that takes several steps."""

from agentlab.agent import Agent
from agentlab.course.shop import (
    INSTRUCTIONS,
    get_delivery_date,
    get_order_status,
    get_refund_policy,
)
from agentlab.models import ScriptedModel, SimulatedModel
from agentlab.records import Budget, Reply, ToolCall
from agentlab.run import Run
from agentlab.tools import tool

TOKEN_NOTCH = 50
PRICE = 100  # dollars for a million tokens: made up, and high, so that a short task costs cents
LONG_REQUEST = "Where is order A106, when will it arrive, and what are the rules on returns?"


@tool
def search_help(query: str) -> str:
    """Search the shop's help pages."""
    return "No results. Try again."


def stuck_model(steps: int = 50) -> ScriptedModel:
    search = ToolCall("search_help", '{"query": "gift cards"}')
    return ScriptedModel(*[Reply(calls=[search])] * steps)


def long_task(max_steps: int, tokens: int, cents: int) -> Run:
    budget = Budget(tokens=tokens, cost=cents / 100, input_price=PRICE, output_price=PRICE)
    agent = Agent(
        model=SimulatedModel(), instructions=INSTRUCTIONS, max_steps=max_steps, budget=budget
    )
    agent.tools = {t.name: t for t in (get_order_status, get_delivery_date, get_refund_policy)}
    return agent.run(LONG_REQUEST)
