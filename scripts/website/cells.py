"""A worked lesson's cells as HTML, with all that would spoil a question folded away."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

import build
from website.outputs import output_html
from website.prose import Prose, python

MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
BLANK = re.compile(r"^\w+ = \.\.\.( +#.*)?\n", re.MULTILINE)
NEXT = re.compile(r"\n\n\*\*Next:\*\* .*\Z")  # the page has links of its own
# A prediction is about the next output, unless a new section begins first.
PREDICT_OR_HEADING = re.compile(r"\*\*Predict\b|^##+ ", re.MULTILINE)


def cells_html(lesson: NotebookNode, prose: Prose, run: str) -> Iterator[str]:
    """An exercise reads as the learner's copy does: stub, check and hints. Its answer follows."""
    stubs = build.for_learners(lesson).cells
    answer = ""  # held until its check has been shown
    folded = ""  # held until its hints have been shown
    is_predicting = False
    for cell, stub in zip(lesson.cells, stubs, strict=True):
        if folded and not _is_hints(cell):
            yield folded
            folded = ""
        if cell.cell_type == "markdown":
            if signs := PREDICT_OR_HEADING.findall(cell.source):
                is_predicting = "Predict" in signs[-1]
            yield f'<div class="text">{prose(NEXT.sub("", cell.source))}</div>'
            continue
        grading = cell.metadata.get("nbgrader", {})
        outputs = "".join(output_html(output, run) for output in cell.outputs)
        if grading.get("solution"):
            answer, outputs = python(_filled_in(cell.source)) + outputs, ""
        elif grading.get("grade"):
            title = "Show the answer" if answer else "Show what this check says of the answer"
            folded, answer, outputs = _fold(title, answer + outputs, "answer"), "", ""
        elif is_predicting and outputs:
            outputs, is_predicting = _fold("Show what happens", outputs), False
        kind = "cell exercise" if grading.get("solution") else "cell"
        yield f'<div class="{kind}" id="{cell.id}">{python(stub.source)}{outputs}</div>'
    yield folded


def _is_hints(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and ">Hint 1 of " in cell.source


def _filled_in(source: str) -> str:
    return re.sub(r"\n{4,}", "\n\n\n", MARKER.sub("", BLANK.sub("", source))).strip()


def _fold(title: str, body: str, kind: str = "outcome") -> str:
    return f'<details class="fold {kind}"><summary>{title}</summary>{body}</details>'
