"""Every context of a run and of its children, as bars on one scale."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from agentlab.records import Context
from agentlab.run import Run
from agentlab.templates import render
from agentlab.transcript import clip
from agentlab.views.measures import tokens_by_kind
from agentlab.views.picture import Picture, card
from agentlab.views.quoting import isolated
from agentlab.views.theme import KIND_COLOURS, PART_COLOURS

from .scores import largest_context


@dataclass(frozen=True)
class Line:
    depth: int
    words: str
    context: Context | None = None  # with none, the words pass between a parent and its child

    @property
    def tokens(self) -> dict[str, int]:
        """For each kind that the context holds."""
        kinds = tokens_by_kind(self.context) if self.context else {}
        return {kind: tokens for kind, tokens in kinds.items() if tokens}


def context_picture(runs: Mapping[str, Run]) -> Picture:
    """A bar for each model call. A child's are set in, between its request and its answer."""
    widest = max([1, *map(largest_context, runs.values())])
    sections, text, kinds = [], [], set[str]()
    for name, run in runs.items():
        total = f"{run.usage.total_tokens:,} tokens in all. Model: {run.sources}"
        lines = list(_lines(run, 0))
        sections.append((name, total, lines))
        text.append(f"{name}: {total}")
        for line in lines:
            size = f": {line.context.tokens:,}" if line.context else ""
            text.append(f"{'    ' * line.depth}  {line.words}{size}")
            kinds.update(line.tokens)
    html = render(
        __file__,
        "contexts.html",
        sections=sections,
        widest=widest,
        colours={kind: colour for kind, colour in KIND_COLOURS.items() if kind in kinds},
        child_colour=PART_COLOURS["execute"],
        isolated=isolated,
    )
    return Picture(card(html, PART_COLOURS["execute"]), "\n".join(text))


def _lines(run: Run, depth: int) -> Iterator[Line]:
    for number, step in enumerate(run.steps, 1):
        yield Line(depth, f"{'child, ' * bool(depth)}step {number}", step.context)
        for child in step.children:
            yield Line(depth + 1, f"\u2192 in: {clip(child.request, 300)}")
            yield from _lines(child, depth + 1)
            ending = f"no answer ({child.stop.reason})" if child.stop else "no answer yet"
            yield Line(depth + 1, f"\u2190 out: {clip(child.answer or ending, 200)}")
