"""Run one task again under the limits that the sliders set."""

from agentlab.agent import Agent
from agentlab.course.explorer import Explorer, slider
from agentlab.course.shop import (
    INSTRUCTIONS,
    get_delivery_date,
    get_order_status,
    get_refund_policy,
)
from agentlab.models import SimulatedModel
from agentlab.records import Budget
from agentlab.run import Run
from agentlab.templates import render
from agentlab.views.html_table import table
from agentlab.views.narration import outcome
from agentlab.views.picture import card
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

TOKEN_STEP = 50
PRICE = 100  # dollars for a million tokens: made up, and high, so that a short task costs cents
LONG_REQUEST = "Where is order A106, when will it arrive, and what are the rules on returns?"


def long_task(max_steps: int, tokens: int, cents: int) -> Run:
    budget = Budget(tokens=tokens, cost=cents / 100, input_price=PRICE, output_price=PRICE)
    agent = Agent(
        model=SimulatedModel(), instructions=INSTRUCTIONS, max_steps=max_steps, budget=budget
    )
    agent.tools = {t.name: t for t in (get_order_status, get_delivery_date, get_refund_policy)}
    return agent.run(LONG_REQUEST)


class BudgetSliders(Explorer):
    def __init__(self) -> None:
        self.steps = slider("max_steps", 10, 1, 10)
        self.tokens = slider("Budget in tokens", 300, TOKEN_STEP, 2000, TOKEN_STEP)
        self.cents = slider("Budget in cents", 20, 1, 20)
        super().__init__([self.steps, self.tokens, self.cents])

    def redraw(self) -> None:
        run = long_task(self.steps.value, self.tokens.value, self.cents.value)
        rows, paid = [], 0
        for number, step in enumerate(run.steps, 1):
            paid += step.usage_with_children.total_tokens
            rows.append((number, next(iter(step.decision.calls), "the answer"), f"{paid:,}"))
        body = render(
            __file__,
            "budget_sliders.html",
            outcome=outcome(run),
            ending=run.answer or (run.stop and run.stop.detail),
            steps=table(("Step", "The model wrote", "Tokens so far (estimates)"), rows),
            source=run.sources,
        )
        self.result.value = card(body, PART_COLOURS["execute"] if run.answer else ERROR_COLOUR)
