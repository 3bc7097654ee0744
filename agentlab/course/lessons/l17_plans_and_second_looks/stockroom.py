"""A stockroom in which orders are sent out. A job is graded by the state that it leaves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agentlab.tools import Tool, tool

RULES = """\
You work in the stockroom of an online shop. Nobody can answer questions, so finish the job alone.
- Read each order, and do what its note says. Otherwise pack it, then send it.
- Express orders go by van, and the others by post. If the van is full, use the post.
- Stock, and room in the van, can run out. Express orders come first, then lower numbers.
- Refund an order that cannot be packed. Packing, sending and refunding cannot be undone.
- Tell the customer if their order is refunded, or if an express order goes by post."""
CANCEL = "The customer has cancelled. Refund this order."
HOLD = "The customer is away. Do not pack, send or refund this order yet."


@dataclass(frozen=True)
class Order:
    number: int
    item: str
    must_end: str  # "waiting", "refunded", "sent by van" or "sent by post"; no tool shows it
    express: bool = False
    note: str = ""


class Stockroom:
    """One job. `short` has the stock of what may run out. `unlisted` are named only in notes."""

    def __init__(
        self,
        orders: Sequence[Order],
        short: dict[str, int] | None = None,
        van: int = 9,
        unlisted: Sequence[int] = (),
    ) -> None:
        self.orders = {order.number: order for order in orders}
        self.stock = dict(Counter(order.item for order in orders)) | (short or {})
        self.van = van
        self.states = dict.fromkeys(self.orders, "waiting")
        self.told: set[int] = set()
        listed = [str(number) for number in self.orders if number not in unlisted]
        self.request = f"Deal with these orders: {', '.join(listed)}."

    @property
    def tools(self) -> list[Tool]:
        return [self.read_order, self.pack, self.send, self.refund, self.tell_customer]

    @tool
    def read_order(self, number: int) -> str:
        """Read an order: its item, whether it is express, its state and its note."""
        order = self._find(number)
        speed = "express" if order.express else "not express"
        return f"One {order.item}, {speed}, {self.states[number]}. Note: {order.note or 'none.'}"

    @tool
    def pack(self, number: int) -> str:
        """Take an order's item from the shelf, and pack it."""
        item = self._find(number, "waiting").item
        if not self.stock[item]:
            raise ValueError(f"There is no {item} left.")
        self.stock[item] -= 1
        return self._set(number, "packed")

    @tool
    def send(self, number: int, by: Literal["van", "post"]) -> str:
        """Send an order that is packed."""
        self._find(number, "packed")
        if by == "van":
            if not self.van:
                raise ValueError("The van is full.")
            self.van -= 1
        return self._set(number, f"sent by {by}")

    @tool
    def refund(self, number: int) -> str:
        """Give the customer their money back, for an order that has not been sent."""
        self._find(number, "waiting", "packed")
        return self._set(number, "refunded")

    @tool
    def tell_customer(self, number: int, text: str) -> str:
        """Send a short message to the customer of an order."""
        self._find(number)
        self.told.add(number)
        return "The message was sent."

    def faults(self, answer: str = "") -> list[str]:
        """What is wrong in the stockroom now. What the agent says about it makes no difference."""
        faults = []
        for number, order in self.orders.items():
            state = self.states[number]
            is_bad_news = state == "refunded" or (order.express and state == "sent by post")
            if state != order.must_end:
                faults.append(f"Order {number} is {state}, and should be {order.must_end}.")
            elif is_bad_news and number not in self.told:
                faults.append(f"The customer of order {number} was not told.")
        return faults

    def _find(self, number: int, *states: str) -> Order:
        if number not in self.orders:
            raise ValueError(f"There is no order {number}.")
        if states and self.states[number] not in states:
            raise ValueError(f"Order {number} is {self.states[number]}, not {' or '.join(states)}.")
        return self.orders[number]

    def _set(self, number: int, state: str) -> str:
        self.states[number] = state
        return f"Order {number} is {state}."
