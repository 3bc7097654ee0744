"""The path that each request took through a workflow: a box for each call, as wide as its cost."""

from collections.abc import Iterable
from dataclasses import dataclass

from agentlab.records import Step
from agentlab.run import Run
from agentlab.transcript import clip
from agentlab.views.html_table import Cell, Html, table
from agentlab.views.output import card, escape
from agentlab.views.theme import PART_COLOURS

from .desk import READ, refund_in
from .records import ARCHIVE

COLOURS = {"read": "#E69F00", "write": "#56B4E9", "agent": "#CC79A7"}
KEY = "Each box is one call to the model. Its width, and its number, show its tokens."


@dataclass(frozen=True)
class Box:
    job: str
    detail: str
    tokens: int


def _box(step: Step) -> Box:
    context, tokens = step.context, step.usage.total_tokens
    shown = "\n".join([context.system_text, *(message.text for message in context.messages)])
    if context.tools:
        keys = [key for call in step.decision.calls for key in ARCHIVE if key in str(call).upper()]
        ending = "reply rejected" if step.decision.error else "answers"
        doing = f"looks up {', '.join(keys) or '?'}" if step.decision.calls else ending
        return Box("agent", clip(doing, 40), tokens)
    if READ in shown:
        return Box("read", clip(step.reply.text, 30), tokens)
    pasted = ", ".join(key for key, text in ARCHIVE.items() if text in shown)
    return Box("write", clip(f"given {pasted or 'no record'}", 40), tokens)


def _children(run: Run) -> list[Run]:
    return [child for step in run.trace for child in step.children]


def _boxes(run: Run) -> list[Box]:
    return [_box(step) for child in _children(run) for step in child.steps]


def _outcome(run: Run) -> str:
    if run.answer is None:
        return "no answer"
    amount = refund_in(run.answer)
    return "not settled" if amount is None else f"{amount:g}"


def _drawn(box: Box, most: int) -> str:
    # A tint under the theme's own text colour can be read in both light and dark.
    colour = COLOURS[box.job]
    return (
        f'<div style="box-sizing:border-box;width:{100 * box.tokens / most:.1f}%;padding:2px 5px;'
        f"border:1px solid {colour};border-radius:5px;background:{colour}44;line-height:1.35;"
        f'overflow-wrap:anywhere"><b>{box.job}</b> {box.tokens:,}<br>{escape(box.detail)}</div>'
    )


class Paths:
    """Show it as the last line of a cell, with runs whose `model` part is a workflow."""

    def __init__(self, runs: Iterable[Run]) -> None:
        self.runs = list(runs)

    def _caption(self) -> str:
        sources = dict.fromkeys(child.sources for run in self.runs for child in _children(run))
        return f"Model: {'; '.join(sources) or 'not called'}. {KEY}"

    def __repr__(self) -> str:
        lines = [self._caption().replace("Its width, and its number, show", "Its number is")]
        for run in self.runs:
            path = " -> ".join(f"[{box.job} {box.tokens}: {box.detail}]" for box in _boxes(run))
            total = f"{run.usage.total_tokens:,} tokens. Refund: {_outcome(run)}"
            lines += [clip(run.request), f"  {path}", f"  {total}"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        most = max([1, *(run.usage.total_tokens for run in self.runs)])
        rows = []
        for run in self.runs:
            boxes = _boxes(run)
            path = "".join(_drawn(box, most) for box in boxes)
            path = f'<div style="display:flex;gap:3px;margin-top:2px;font-size:0.9em">{path}</div>'
            drawn = Html(f"<bdi>{escape(clip(run.request))}</bdi>{path}")
            total = f"{run.usage.total_tokens:,}"
            rows.append([drawn, len(boxes), total, _outcome(run)])
        widths = {"Request, and its path": 79, "Calls": 6, "Tokens": 7, "Refund": 8}
        head = [Cell(name, f"width:{width}%") for name, width in widths.items()]
        body = table(head, rows, "width:100%;table-layout:fixed;margin:6px 0 0")
        return card(f"{escape(self._caption())}{body}", PART_COLOURS["model"])
