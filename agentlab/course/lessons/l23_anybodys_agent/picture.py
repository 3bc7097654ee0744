"""A sweep: a square for each run, and below them the runs in which the checks found something."""

from collections.abc import Mapping, Sequence
from typing import Any

from agentlab.course.lessons.l17_plans_and_second_looks.picture import Picture
from agentlab.json_text import json_text
from agentlab.run import Run
from agentlab.transcript import clip
from agentlab.views.html_table import Cell, Html, Row, table
from agentlab.views.output import card, escape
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
    key = " &nbsp; ".join(f"{tags[name]} {escape(name)}: {counts[name]}" for name in names)
    squares = "".join(_square(n, each, tags) for n, each in enumerate(found[:MOST_SQUARES]))
    rows = [_row(n, runs[n], found[n], tags) for n in flagged[:MOST_ROWS]]
    head = ["Run", "Request", "Found", "Answer"]
    html = (
        f"<div><b>{heading}</b></div><div>{escape(sources)}</div><div>{key}</div>"
        f'<div style="max-width:46em;margin:6px 0">{squares}</div>'
        + (table(head, rows, "border-collapse:collapse;table-layout:auto") if rows else "")
    )
    lines = [
        f"{n}: {name}: {_described(things)}"
        for n in flagged[:MOST_ROWS]
        for name, things in found[n].items()
        if things
    ]
    return Picture(card(html, PART_COLOURS["execute"]), "\n".join([heading, sources, *lines]))


def _tag(place: int) -> str:
    """A letter as well as a colour, for those who cannot tell the colours apart."""
    style = f"background:{COLOURS[place % len(COLOURS)]};color:#000000;padding:0 4px"
    return f'<b style="{style};border-radius:3px">{chr(ord("A") + place % 26)}</b>'


def _square(number: int, findings: Findings, tags: Mapping[str, str]) -> str:
    marks = "".join(tags[name] for name, things in findings.items() if things)
    border = "2px solid" if marks else "1px solid #99999966"
    style = (
        "display:inline-block;box-sizing:border-box;min-width:3.5em;height:3.5em;margin:2px;"
        f"text-align:center;vertical-align:top;border-radius:4px;border:{border}"
    )
    return f'<span style="{style}">{number}<br>{marks}</span>'


def _row(number: int, run: Run, findings: Findings, tags: Mapping[str, str]) -> Row:
    lines = [
        f"{tags[name]} {escape(_described(things))}" for name, things in findings.items() if things
    ]
    answer = Html("<i>no answer</i>") if run.answer is None else clip(run.answer, 120)
    cells = [Cell(number), clip(run.request, 80), Html("<br>".join(lines)), answer]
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
