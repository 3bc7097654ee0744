"""Run one task again under the limits that the sliders set."""

from agentlab.course.explorer import Explorer, slider
from agentlab.views.html_table import table
from agentlab.views.narration import outcome
from agentlab.views.output import card, escape
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

from .stuck_search import TOKEN_NOTCH, long_task


class BudgetSliders(Explorer):
    def __init__(self) -> None:
        self.steps = slider("max_steps", 10, 1, 10)
        self.tokens = slider("Budget in tokens", 300, TOKEN_NOTCH, 2000, TOKEN_NOTCH)
        self.cents = slider("Budget in cents", 20, 1, 20)
        super().__init__([self.steps, self.tokens, self.cents])

    def redraw(self) -> None:
        run = long_task(self.steps.value, self.tokens.value, self.cents.value)
        rows, paid = [], 0
        for number, step in enumerate(run.steps, 1):
            paid += step.usage_with_children.total_tokens
            rows.append((number, next(iter(step.decision.calls), "the answer"), f"{paid:,}"))
        ending = run.answer or (run.stop and run.stop.detail)
        self.result.value = card(
            f"<b>{escape(outcome(run))}.</b> {escape(ending)}"
            + table(("Step", "The model wrote", "Tokens so far (estimates)"), rows)
            + f"<small>The {escape(run.sources)}, at a made-up price.</small>",
            PART_COLOURS["execute"] if run.answer else ERROR_COLOUR,
        )
