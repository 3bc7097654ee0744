"""How a notebook says which lesson and edition it is, and what each cell held when it was new."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from agentlab.files.disk import read_json_file

Cell = dict[str, Any]
Notebook = dict[str, Any]
MARK = "agentlab"
# The two editions that carried no marks. scripts/unmarked_editions.py makes this from git history.
UNMARKED = Path(__file__).with_name("unmarked_editions.json")


def source_of(cell: Cell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n")


def fingerprint(text: str) -> str:
    """Spaces at the end of a line are no edit: some editors remove them."""
    lines = "\n".join(line.rstrip() for line in text.strip().splitlines())
    return hashlib.sha256(lines.encode(errors="replace")).hexdigest()[:10]


def stamp(notebook: Notebook, lesson: str, version: str) -> None:
    """`lesson` is its path in the course, such as solutions/02_tools.ipynb."""
    prints = [fingerprint(source_of(cell)) for cell in notebook["cells"]]
    for cell, each in zip(notebook["cells"], prints, strict=True):
        cell["metadata"][MARK] = {"fingerprint": each}
    edition = fingerprint(" ".join([lesson, *prints]))
    notebook["metadata"][MARK] = {"lesson": lesson, "edition": edition, "version": version}


def mark_of(part: Notebook | Cell) -> dict[str, str]:
    return dict(part.get("metadata", {}).get(MARK, {}))


def is_later(notebook: Notebook, other: Notebook) -> bool:
    def version(each: Notebook) -> list[int]:
        return [int(n) for n in mark_of(each).get("version", "").split(".") if n.isdigit()]

    return version(notebook) > version(other)


def recognise(notebook: Notebook, name: str) -> str | None:
    """Which lesson it is, whatever its name. Cells of an unmarked edition get their marks here."""
    if lesson := mark_of(notebook).get("lesson"):
        return lesson
    found = {fingerprint(source_of(cell)) for cell in notebook["cells"]}
    # A lesson and its solution share most cells, so the folder says which of them this is.
    lesson, prints = max(
        (each for each in _unmarked() if Path(each[0]).parent == Path(name).parent),
        key=lambda each: len(found & set(each[1])) / len(found | set(each[1])),
    )
    if len(found & set(prints)) < len(set(prints)) / (10 if lesson == name else 2):
        return None  # the learner's own notebook, perhaps with a few cells copied from a lesson
    by_id = {f"cell-{number}": each for number, each in enumerate(prints)}
    for cell in notebook["cells"]:
        now = fingerprint(source_of(cell))
        if original := now if now in prints else by_id.get(cell.get("id")):
            cell["metadata"].setdefault(MARK, {"fingerprint": original})
    return lesson


@cache
def _unmarked() -> list[tuple[str, list[str]]]:
    editions = read_json_file(UNMARKED).values()
    return [(name, prints.split()) for edition in editions for name, prints in edition.items()]
