"""The debugger's still form: a table of steps in plain HTML."""

from collections.abc import Sequence

from agentlab.records import Step
from agentlab.run import Run
from agentlab.views import narration
from agentlab.views.html_table import Cell, Html, table
from agentlab.views.measures import tokens_by_kind
from agentlab.views.output import CODE, card, escape
from agentlab.views.quoting import quoted, quoted_call
from agentlab.views.theme import ERROR_COLOUR, KIND_COLOURS, PART_COLOURS

MOST_ROWS = 12
MOST_IMPORTED = 30
RERUN = "<small>This is a still view. Run the cell to step through it.</small>"


def listed(runs: Sequence[Run]) -> Sequence[Run]:
    """Those that get a still view. A trace may hold thousands."""
    return runs[:MOST_IMPORTED] if runs and runs[0].imported else runs


def still_views(runs: Sequence[Run]) -> str:
    hidden = len(runs) - len(listed(runs))
    rest = f"<div>{narration.count(hidden, 'later request')} not listed.</div>" if hidden else ""
    return "".join(map(still_view, listed(runs))) + rest


def still_view(run: Run) -> str:
    rows = list(enumerate(run.steps, 1))
    if len(rows) > MOST_ROWS:
        del rows[MOST_ROWS // 2 : -MOST_ROWS // 2]
    widest = max((step.context.tokens for _, step in rows), default=0) or 1
    head = ("Step", "Tokens shown (estimate)", "The model's reply", "What came of it")
    lines = [line for number, step in rows for line in _lines(number, step, widest)]
    hidden = len(run.steps) - len(rows)
    ending = quoted(run.answer or (run.stop and run.stop.detail) or "", 600)
    return card(
        f"<div><b>Request:</b> {escape(quoted(run.request, 400))}</div>"
        f"<div><b>Model:</b> {escape(run.sources)}</div><div>{escape(run.fork or '')}</div>"
        + "".join(f"<div>{escape(note)}</div>" for note in (run.notices if run.imported else ()))
        + table(head, lines, "margin:6px 0;table-layout:auto;font-size:13px")
        + (f"<div>{narration.count(hidden, 'middle step')} not listed.</div>" if hidden else "")
        + f"<div><b>{escape(narration.outcome(run))}.</b> {escape(ending)}</div>",
        _colour(run),
    )


def _colour(run: Run) -> str:
    if run.stop is None or run.pending_call or (run.imported and run.answer is None):
        return PART_COLOURS["should_stop"]
    return PART_COLOURS["execute"] if run.answer is not None else ERROR_COLOUR


def _lines(number: int, step: Step, widest: int) -> list[list[object]]:
    bar = "".join(
        f'<span title="{kind}" style="display:inline-block;height:10px;'
        f'width:{max(1, 110 * tokens // widest)}px;background-color:{KIND_COLOURS[kind]}"></span>'
        for kind, tokens in tokens_by_kind(step.context).items()
        if tokens
    )
    decision = step.decision
    pairs = [] if decision.calls else [(quoted(step.reply.text), quoted(decision.error or ""))]
    if decision.answer is not None:
        pairs = [(quoted(decision.answer), "This is the answer.")]
    results = {seen.call_id: seen for seen in step.observations}
    for call in decision.calls:
        seen = results.get(call.id)
        pairs.append((quoted_call(call), quoted(seen or "Not run.")))
    for child in step.children:
        where = "" if child.imported else f" in {child.started_in}"
        about = "about " if child.imported and child.usage.estimated else ""
        what = f"child run{where}: {quoted(child.request, 80)}"
        size = f"{about}{child.usage.total_tokens:,} tokens"
        pairs.append((what, f"{narration.outcome(child)}, {size}."))
    lead = (number, Cell(Html(f"{bar} {step.context.tokens:,}"), "white-space:nowrap"))
    style = CODE if decision.calls else ""
    return [
        [*(("", "") if position else lead), Cell(said, style), result]
        for position, (said, result) in enumerate(pairs)
    ]
