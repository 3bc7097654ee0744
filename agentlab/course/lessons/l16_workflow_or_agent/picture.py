"""The path that each request took through a workflow: a box for each call, as wide as its cost."""

from collections.abc import Iterable
from dataclasses import dataclass

from agentlab.records import Step
from agentlab.run import Run
from agentlab.templates import render
from agentlab.transcript import clip
from agentlab.views.html_table import Cell, table
from agentlab.views.picture import Picture, card
from agentlab.views.theme import PART_COLOURS

from .orders import ARCHIVE
from .refund_desk import READ, refund_in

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


def paths_picture(runs: Iterable[Run]) -> Picture:
    """For runs whose `model` part is a workflow."""
    runs = list(runs)
    sources = dict.fromkeys(child.sources for run in runs for child in _children(run))
    caption = f"Model: {'; '.join(sources) or 'not called'}. {KEY}"
    most = max([1, *(run.usage.total_tokens for run in runs)])
    rows, lines = [], [caption.replace("Its width, and its number, show", "Its number is")]
    for run in runs:
        request, boxes, total = clip(run.request), _boxes(run), f"{run.usage.total_tokens:,}"
        drawn = render(
            __file__, "path.html", request=request, boxes=boxes, most=most, colours=COLOURS
        )
        rows.append([drawn, len(boxes), total, _outcome(run)])
        path = " -> ".join(f"[{box.job} {box.tokens}: {box.detail}]" for box in boxes)
        lines += [request, f"  {path}", f"  {total} tokens. Refund: {_outcome(run)}"]
    widths = {"Request, and its path": 79, "Calls": 6, "Tokens": 7, "Refund": 8}
    head = [Cell(name, f"width:{width}%") for name, width in widths.items()]
    body = table(head, rows, "width:100%;table-layout:fixed;margin:6px 0 0")
    html = render(__file__, "paths.html", caption=caption, table=body)
    return Picture(card(html, PART_COLOURS["model"]), "\n".join(lines))
