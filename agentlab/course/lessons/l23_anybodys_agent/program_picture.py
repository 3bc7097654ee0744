"""Show a framework's program with its six parts marked. It is read as text, and never run."""

import re
from pathlib import Path

from agentlab.templates import render
from agentlab.views.picture import Picture, card
from agentlab.views.theme import PART_COLOURS, ink_on

PROGRAMS = Path(__file__).parent / "programs"
FRAMEWORKS = ("agents_sdk", "langgraph", "pydantic_ai")


def show_program(framework: str) -> Picture:
    if framework not in FRAMEWORKS:
        raise ValueError(f"Name one of these: {', '.join(FRAMEWORKS)}.")
    source = (PROGRAMS / f"with_{framework}.py").read_text("utf-8").strip()
    lines = re.sub(r"\n{3,}", "\n\n", source).splitlines()
    html = render(
        __file__, "program.html", lines=map(_split, lines), colours=PART_COLOURS, ink_on=ink_on
    )
    return Picture(card(html, PART_COLOURS["should_stop"]), source)


def _split(line: str) -> tuple[str, str, str]:
    """The text before a mark such as [parse], that part's name, and the text after it."""
    for part in PART_COLOURS:
        before, mark, after = line.partition(f"[{part}]")
        if mark:
            return before, part, after
    return line, "", ""
