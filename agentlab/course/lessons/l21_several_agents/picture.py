"""Every context of a run and of its children, as bars on one scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from agentlab.course.lessons.l17_plans_and_second_looks.picture import Picture
from agentlab.records import Context
from agentlab.run import Run
from agentlab.transcript import clip
from agentlab.views.measures import tokens_by_kind
from agentlab.views.output import card, escape
from agentlab.views.quoting import isolated
from agentlab.views.theme import KIND_COLOURS, PART_COLOURS

from .measuring import largest_context


@dataclass(frozen=True)
class Line:
    depth: int
    words: str
    context: Context | None = None  # with none, the words pass between a parent and its child


def context_picture(runs: Mapping[str, Run]) -> Picture:
    """A bar for each model call. A child's are set in, between its request and its answer."""
    widest = max([1, *map(largest_context, runs.values())])
    html, text, kinds = [], [], set[str]()
    for name, run in runs.items():
        total = f"{run.usage.total_tokens:,} tokens in all. Model: {run.sources}"
        html.append(f'<div style="margin-top:8px"><b>{escape(name)}</b>: {escape(total)}</div>')
        text.append(f"{name}: {total}")
        for line in _lines(run, 0):
            html.append(_draw(line, widest))
            size = f": {line.context.tokens:,}" if line.context else ""
            text.append(f"{'    ' * line.depth}  {line.words}{size}")
            if line.context:
                kinds |= {kind for kind, tokens in tokens_by_kind(line.context).items() if tokens}
    key = " ".join(
        f'<span style="white-space:nowrap"><span style="color:{colour}">\u25a0</span> {kind}</span>'
        for kind, colour in KIND_COLOURS.items()
        if kind in kinds
    )
    head = f"<div>Tokens in each context: {key}</div>"
    return Picture(card(head + "".join(html), PART_COLOURS["execute"]), "\n".join(text))


def _lines(run: Run, depth: int) -> Iterator[Line]:
    for number, step in enumerate(run.steps, 1):
        yield Line(depth, f"{'child, ' * bool(depth)}step {number}", step.context)
        for child in step.children:
            yield Line(depth + 1, f"\u2192 in: {clip(child.request, 300)}")
            yield from _lines(child, depth + 1)
            ending = f"no answer ({child.stop.reason})" if child.stop else "no answer yet"
            yield Line(depth + 1, f"\u2190 out: {clip(child.answer or ending, 200)}")


def _draw(line: Line, widest: int) -> str:
    rule = f"border-left:3px solid {PART_COLOURS['execute']};padding-left:0.5em"
    inset = f"margin-left:{line.depth}em;{rule}" if line.depth else ""
    words = f'<div style="{inset};overflow-wrap:anywhere">{isolated(escape(line.words))}</div>'
    if line.context is None:
        return f'<div style="font-size:0.9em;font-style:italic">{words}</div>'
    pieces = "".join(
        f'<div style="width:{85 * tokens / widest:.1f}%;height:1em;background:'
        f'{KIND_COLOURS[kind]}"></div>'
        for kind, tokens in tokens_by_kind(line.context).items()
        if tokens
    )
    return (
        f'<div style="display:flex;font-size:0.9em"><div style="width:10em">{words}</div>'
        f'<div style="display:flex;flex:1;align-items:center">{pieces}'
        f"&nbsp;{line.context.tokens:,}</div></div>"
    )
