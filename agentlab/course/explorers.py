"""Sliders to play with, each drawn again whenever one moves."""

import base64
import io

import ipywidgets
from matplotlib.figure import Figure

from agentlab.course import cost
from agentlab.views.output import Bundle, card, widget_bundle
from agentlab.views.theme import PART_COLOURS


def _slider(label: str, value: int, low: int, high: int, step: int = 1) -> ipywidgets.IntSlider:
    return ipywidgets.IntSlider(
        value,
        low,
        high,
        step,
        description=label,
        continuous_update=False,
        style={"description_width": "13em"},
        layout={"width": "34em", "max_width": "98%"},
    )


def _image(figure: Figure, description: str) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    data = base64.b64encode(picture.getvalue()).decode()
    return f'<img src="data:image/png;base64,{data}" alt="{description}" width="440">'


class CostExplorer(ipywidgets.VBox):
    """What a task costs with a strong model, a cheap one, or a mix."""

    def __init__(self) -> None:
        self.steps = _slider("Steps per task", 5, 1, cost.MOST_STEPS)
        self.result_tokens = _slider("Tokens per tool result", cost.RESULT_TOKENS, 0, 2000, 100)
        self.strong_steps = _slider("Strong steps in the mix", 2, 0, cost.MOST_STEPS)
        self.table = ipywidgets.HTML()
        self.chart = ipywidgets.HTML()
        sliders = [self.steps, self.result_tokens, self.strong_steps]
        results = ipywidgets.Box(
            [self.chart, self.table], layout={"flex_flow": "row wrap", "align_items": "center"}
        )
        super().__init__([*sliders, results])
        for slider in sliders:
            slider.observe(self.redraw, "value")
        self.redraw()

    def costs(self, steps: int) -> dict[str, float]:
        plans = {"strong": steps, "mix": self.strong_steps.value, "cheap": 0}
        tokens = self.result_tokens.value
        return {plan: cost.task_cost(steps, strong, tokens) for plan, strong in plans.items()}

    def redraw(self, change: object = None) -> None:
        def row(tag: str, *cells: str) -> str:
            style = "padding:2px 10px;text-align:right"
            return "<tr>" + "".join(f'<{tag} style="{style}">{c}</{tag}>' for c in cells) + "</tr>"

        rows = [
            row("td", plan, f"${dollars:.3f}", f"${1000 * dollars:,.0f}")
            for plan, dollars in self.costs(self.steps.value).items()
        ]
        head = row("th", "Model", "One task", "1,000 tasks")
        title = f"<b>Steps per task: {self.steps.value}</b> (made-up prices)"
        self.table.value = card(
            f"{title}<table>{head}{''.join(rows)}</table>", PART_COLOURS["model"]
        )
        self.chart.value = _image(self._plot(), "Line chart: cost rises ever faster with steps.")

    def _plot(self) -> Figure:
        figure = Figure(figsize=(4.6, 2.7), dpi=150, layout="constrained")
        axes = figure.subplots()
        steps, now = range(1, cost.MOST_STEPS + 1), self.steps.value
        for plan, style in {"strong": "-", "mix": "--", "cheap": ":"}.items():
            dollars = [self.costs(number)[plan] for number in steps]
            axes.plot(steps, dollars, style, color=PART_COLOURS["model"], linewidth=2, label=plan)
            axes.plot(now, dollars[now - 1], "o", color="black", markersize=4)
        axes.set(xlabel="Steps per task", ylabel="Dollars per task", xticks=[1, 5, 10, 15, 20])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
        return figure

    def __repr__(self) -> str:
        return "The cost explorer"

    def _repr_mimebundle_(self, **options: object) -> Bundle:
        still = (
            f"{self.table.value}<small>This is a still view. Run the cell for the sliders.</small>"
        )
        return widget_bundle(self.model_id, still, repr(self))
