"""Two badly described tools, and the questions that a model must choose between them for."""

import copy

from agentlab.course.shop import find_order
from agentlab.records import Context, Message, Model
from agentlab.tools import Tool, tool

QUESTIONS = {
    "Where is order A102?": "fetch",
    "What was the price of order A101?": "lookup",
    "Has my parcel A106 been shipped?": "fetch",
    "How much did I pay for A103?": "lookup",
}


@tool
def lookup(order_id: str) -> str:
    """Get order data."""
    return f"Order {order_id} cost {find_order(order_id).price} dollars."


@tool
def fetch(order_id: str) -> str:
    """Get order details."""
    return f"Order {order_id} is {find_order(order_id).status}."


def described(about_lookup: str, about_fetch: str) -> list[Tool]:
    """The two tools, with new descriptions."""
    tools = [copy.copy(lookup), copy.copy(fetch)]
    for each, about in zip(tools, (about_lookup, about_fetch), strict=True):
        each.schema = each.schema | {"description": about}
    return tools


def first_choices(model: Model, about_lookup: str, about_fetch: str) -> list[str]:
    """For each of the questions, the tool that the model asks for first."""
    tools = [each.schema for each in described(about_lookup, about_fetch)]
    replies = [model(Context(messages=[Message("user", q)], tools=tools)) for q in QUESTIONS]
    return [reply.calls[0].name if reply.calls else "no tool" for reply in replies]
