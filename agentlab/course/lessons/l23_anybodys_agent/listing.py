"""Show a framework's program with its six parts marked. It is read as text, and never run."""

import re
from pathlib import Path

from agentlab.course.lessons.l17_plans_and_second_looks.picture import Picture
from agentlab.views.output import CODE, card, escape
from agentlab.views.theme import PART_COLOURS, ink_on

PROGRAMS = Path(__file__).parent / "programs"
FRAMEWORKS = ("agents_sdk", "langgraph", "pydantic_ai")


def show_program(framework: str) -> Picture:
    if framework not in FRAMEWORKS:
        raise ValueError(f"Name one of these: {', '.join(FRAMEWORKS)}.")
    source = (PROGRAMS / f"with_{framework}.py").read_text("utf-8").strip()
    lines = re.sub(r"\n{3,}", "\n\n", source).splitlines()
    html = f'<div style="{CODE};font-size:0.9em">{"".join(map(_line, lines))}</div>'
    return Picture(card(html, PART_COLOURS["should_stop"]), source)


def _line(line: str) -> str:
    for part, colour in PART_COLOURS.items():
        before, mark, after = line.partition(f"[{part}]")
        if mark:
            style = f"background:{colour};color:{ink_on(part)};padding:0 5px;border-radius:3px"
            marked = f'{escape(before)}<b style="{style}">{part}</b>{escape(after)}'
            return f'<div style="background:{colour}22">{marked}</div>'
    return f"<div>{escape(line) or ' '}</div>"
