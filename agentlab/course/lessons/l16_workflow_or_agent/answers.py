"""The course's answers to lesson 16's exercises."""

from collections.abc import Callable, Collection, Sequence

from agentlab.records import Model

from .orders import ORDERS, look_up
from .refund_desk import AGENT, DESK, READ, ask, ids_in, kind_in, refund_in

Gate = Callable[[str, Collection[str]], str | None]
Chain = Callable[[str, Model, str], str | None]


def gate(reading: str, orders: Collection[str]) -> str | None:
    found = set(ids_in(reading))
    if len(found) != 1:
        return None
    order_id = found.pop()
    return order_id if order_id in orders else None


def chain(request: str, model: Model, gate: Gate, reading: str | None = None) -> str | None:
    if reading is None:
        reading = ask(model, READ, request)
    order_id = gate(reading, ORDERS)
    if order_id is None:
        return None
    draft = ask(model, f"{DESK}\n\n{look_up(order_id)}", request)
    amount = refund_in(draft)
    if amount is None or amount > ORDERS[order_id].price:
        return None
    return draft


def router(request: str, model: Model, chain: Chain) -> str:
    reading = ask(model, READ, request)
    kind = kind_in(reading)
    if kind == "return":
        return ask(model, DESK, request)
    if kind == "problem":
        draft = chain(request, model, reading)
        if draft is not None:
            return draft
    return ask(model, AGENT, request, tools=[look_up])


def vote(request: str, models: Sequence[Model]) -> str | None:
    drafts = [ask(model, DESK, request) for model in models]
    amounts = [refund_in(draft) for draft in drafts]
    for draft in drafts:
        amount = refund_in(draft)
        if amount is not None and amounts.count(amount) > len(models) / 2:
            return draft
    return None
