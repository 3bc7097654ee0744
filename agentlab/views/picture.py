"""What a cell shows when it needs no widget."""

from dataclasses import dataclass

from markupsafe import Markup

from agentlab.templates import render
from agentlab.transcript import printable


@dataclass(frozen=True)
class Picture:
    """HTML in a notebook, and the same facts as text anywhere else."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return printable(self.text)


def card(body: str, colour: str = "#999999") -> Markup:
    """A box with a coloured edge. `body` stays text, unless it came from `render`."""
    return render(__file__, "card.html", body=body, colour=colour)
