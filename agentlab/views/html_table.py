"""The one way that a table is written in HTML. Whatever did not come from a template stays text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from agentlab.templates import render
from agentlab.views.quoting import isolated


@dataclass(frozen=True)
class Cell:
    content: object
    style: str = ""
    columns: int = 1


@dataclass(frozen=True)
class Row:
    cells: Sequence[object]
    style: str = ""


def table(
    head: Sequence[object], rows: Iterable[Row | Sequence[object]], style: str = ""
) -> Markup:
    """A row is a list of cells and a cell is any value, unless either needs a style."""
    filled = [row if isinstance(row, Row) else Row(row) for row in (head, *rows)]
    cells = [Row(list(map(_as_cell, row.cells)), row.style) for row in filled]
    return render(__file__, "html_table.html", rows=cells, style=style)


def _as_cell(value: object) -> Cell:
    cell = value if isinstance(value, Cell) else Cell(value)
    is_ours = isinstance(cell.content, Markup)
    return cell if is_ours else replace(cell, content=isolated(str(cell.content)))
