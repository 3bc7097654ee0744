"""What the refund desk tells a model, how it asks, and how it reads what comes back."""

import re
from collections.abc import Sequence

from agentlab.agent import Agent
from agentlab.course.evaluation.grading import plain
from agentlab.course.shop import REFUND_DAYS, Order
from agentlab.records import Model, ModelError
from agentlab.tools import Tool

from .orders import ORDERS


def _line(order_id: str, order: Order) -> str:
    when = f" {order.days} days ago" if order.status == "delivered" else ""
    return f"{order_id}: {order.item}, {order.price} dollars, {order.status}{when}"


ORDER_LIST = "\n".join(["The customer's orders:", *(_line(*each) for each in ORDERS.items())])

DESK = f"""You are ShopHelp's refund desk. Today is 14 March. Work out what we owe the customer
for what their message asks about, by these rules:
- Not wanted: the price, up to and including {REFUND_DAYS} days after delivery. Later, nothing.
- Damaged or faulty: the price, less anything already paid back, up to 30 days after delivery.
- Late: 2 dollars a day, from the promised day to the courier's first try.
- Charged too much, or paid back too little: the difference. A cancelled order costs nothing.
- Money that our staff promised is paid.

{ORDER_LIST}
This list leaves out each order's history: payments, promised days, tickets and courier's reports.

Write the customer one or two sentences. Then end with the line "Refund: N", where N is your best
figure for the dollars that we owe (for a return, once the item is back), or 0."""

AGENT = f"{DESK}\n\nUse look_up when the facts above are not enough."

READ = f"""Sort a customer's message. Do not answer it. There are three kinds:
return: they do not want an item, and nothing is wrong with it
problem: an item is damaged, faulty or late
other: anything else

{ORDER_LIST}

Give only the kind, and then the ID of each order that the message is about."""


def ask(model: Model, instructions: str, request: str, tools: Sequence[Tool] = ()) -> str:
    """Run a fresh agent, and give its answer, or "". With no tools, that is exactly one call."""
    steps = 10 if tools else 1
    agent = Agent(
        model=model, instructions=instructions, tools=tools, max_steps=steps, context_limit=8000
    )
    run = agent.run(request)
    if run.stop and run.stop.reason == "model_error":
        raise ModelError(run.stop.detail)  # the later steps would only fail in the same way
    return run.answer or ""


def ids_in(text: str) -> list[str]:
    """Everything that looks like an order's ID, in capitals, in order, and with any repeats."""
    return re.findall(r"\bA\d{3}\b", text.upper())


def kind_in(reading: str) -> str:
    """The kind that a reading names. If it names none, or several, that is "other"."""
    named = set(re.findall(r"\b(?:return|problem|other)\b", reading.lower()))
    return named.pop() if len(named) == 1 else "other"


def refund_in(draft: str) -> float | None:
    """The number in the last "Refund: N", or None if there is none."""
    amounts = re.findall(r"\brefund: \$?(\d+(?:\.\d+)?)", plain(draft))
    return float(amounts[-1]) if amounts else None
