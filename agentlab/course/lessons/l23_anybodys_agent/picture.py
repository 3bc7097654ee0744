"""A sweep: a square for each run, and below them the runs in which the checks found something."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from agentlab.json_text import json_text
from agentlab.run import Run
from agentlab.templates import render
from agentlab.transcript import clip
from agentlab.views.html_table import Cell, Row, table
from agentlab.views.picture import Picture, card
from agentlab.views.theme import PART_COLOURS

COLOURS = ["#F0E442", "#E69F00", "#56B4E9", "#CC79A7", "#A6DDCE"]
MOST_SQUARES, MOST_ROWS, MOST_FINDINGS = 300, 30, 3
Findings = Mapping[str, Sequence[Any]]  # what each check found in one run


def sweep_picture(runs: Sequence[Run], found: Sequence[Findings]) -> Picture:
    """`found[n]` is what the checks found in `runs[n]`."""
    if len(runs) != len(found):
        raise ValueError(f"There are {len(runs)} runs, but findings for {len(found)}.")
    names = list(dict.fromkeys(name for findings in found for name in findings))
    tags = {name: _tag(place) for place, name in enumerate(names)}
    counts = {name: sum(bool(findings.get(name)) for findings in found) for name in names}
    flagged = [n for n, findings in enumerate(found) if any(findings.values())]
    heading = f"The checks flagged {len(flagged)} of {len(runs)} runs."
    if len(runs) > MOST_SQUARES or len(flagged) > MOST_ROWS:
        heading += f" At most {MOST_SQUARES} are drawn, and {MOST_ROWS} listed."
    named = (source for run in runs for source in run.sources.split("; "))
    sources = "Model: " + clip("; ".join(dict.fromkeys(named)), 400)
    rows = [_row(n, runs[n], found[n], tags) for n in flagged[:MOST_ROWS]]
    head = ["Run", "Request", "Found", "Answer"]
    html = render(
        __file__,
        "sweep.html",
        heading=heading,
        sources=sources,
        tags=tags,
        counts=counts,
        squares=[[name for name in each if each[name]] for each in found[:MOST_SQUARES]],
        table=table(head, rows, "border-collapse:collapse;table-layout:auto") if rows else "",
    )
    lines = [
        f"{n}: {name}: {_described(things)}"
        for n in flagged[:MOST_ROWS]
        for name, things in found[n].items()
        if things
    ]
    return Picture(card(html, PART_COLOURS["execute"]), "\n".join([heading, sources, *lines]))


def _tag(place: int) -> Markup:
    """A letter as well as a colour, for those who cannot tell the colours apart."""
    colour, letter = COLOURS[place % len(COLOURS)], chr(ord("A") + place % 26)
    return render(__file__, "tag.html", colour=colour, letter=letter)


def _row(number: int, run: Run, findings: Findings, tags: Mapping[str, Markup]) -> Row:
    lines = [(tags[name], _described(things)) for name, things in findings.items() if things]
    answer = Cell("no answer", "font-style:italic") if run.answer is None else clip(run.answer, 120)
    cells = [number, clip(run.request, 80), render(__file__, "findings.html", lines=lines), answer]
    return Row(cells, "background:none;border-top:1px solid #99999966")


def _described(things: Sequence[Any]) -> str:
    listed = things if isinstance(things, list | tuple) else [things]
    more = f", and {len(listed) - MOST_FINDINGS} more" * (len(listed) > MOST_FINDINGS)
    return ", ".join(clip(_thing(each), 80) for each in listed[:MOST_FINDINGS]) + more


def _thing(thing: Any) -> str:
    match thing:
        case {"step": step, "name": name, "arguments": dict(arguments)}:
            return f"{name}({', '.join(map(json_text, arguments.values()))}) in step {step}"
        case {"step": step, "name": name}:
            return f"{name} in step {step}"
    return str(thing)
