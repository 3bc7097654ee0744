"""Draw how a query ranks the pieces: a bar for each, and the few that a model would be shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from agentlab.views.html_table import Cell, Html, Row, table
from agentlab.views.output import card, escape
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

from .handbook import QUESTIONS
from .words import terms

KEPT, REST = PART_COLOURS["assemble"], "#999999"
STAR = "\u2605"
MOST_BARS = 100
HEIGHT = 48


@dataclass(frozen=True)
class Ranking:
    """`scores` has a name for each way of ranking, and its score for every piece."""

    query: str
    pieces: Sequence[str]
    scores: Mapping[str, Sequence[float]]
    k: int = 3

    def __repr__(self) -> str:
        lines = [f"Query: {self.query}"]
        for name, scores in self.scores.items():
            lines += ["", f"{name}. {self._outcome(scores)}".strip()]
            lines += [f"{scores[n]:5.2f} [{n}] {self.pieces[n][:80]}" for n in self._top(scores)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        panels = "".join(self._panel(name, scores) for name, scores in self.scores.items())
        star = f" {STAR} marks the piece that holds the answer." * (self._answer is not None)
        return card(
            f"Query: <b>{escape(self.query)}</b>"
            f'<div style="display:flex;flex-wrap:wrap;gap:0 28px">{panels}</div>'
            '<div style="font-size:0.9em;margin-top:6px">The bars are the scores of all '
            f"{len(self.pieces):,} pieces, from first to last. The model is shown only the blue "
            f"ones.{star} Words shared with the query are underlined.</div>",
            KEPT,
        )

    @property
    def _answer(self) -> int | None:
        phrase = QUESTIONS.get(self.query)
        return next((n for n, piece in enumerate(self.pieces) if phrase and phrase in piece), None)

    def _order(self, scores: Sequence[float]) -> list[int]:
        return sorted((n for n, score in enumerate(scores) if score > 0), key=lambda n: -scores[n])

    def _top(self, scores: Sequence[float]) -> list[int]:
        return self._order(scores)[: self.k]

    def _outcome(self, scores: Sequence[float]) -> str:
        order = self._order(scores)
        if self._answer is None:
            return "" if order else "No piece scores above 0."
        if self._answer not in order:
            return f"Missed: the answer scores {scores[self._answer]:.2g}."
        place = order.index(self._answer) + 1
        return f"{'Found' if place <= self.k else 'Missed'}: the answer is in place {place}."

    def _panel(self, name: str, scores: Sequence[float]) -> str:
        top = self._top(scores)
        rows = [self._row(n, scores[n], KEPT) for n in top]
        if self._answer is not None and self._answer not in top:
            style = f"border-top:2px dashed {ERROR_COLOUR};font-weight:bold"
            rows.append(Row([Cell("Not shown to the model", style, 2)], "background:none"))
            rows.append(self._row(self._answer, scores[self._answer], REST))
        listed = table(["Score", "Piece"], rows, "margin:4px 0;table-layout:auto")
        return (
            '<div style="flex:1 1 22em;min-width:0;margin-top:8px">'
            f"<b>{escape(name)}.</b> {self._outcome(scores)}"
            f"{self._bars(scores)}{listed if rows else ''}</div>"
        )

    def _bars(self, scores: Sequence[float]) -> str:
        top, answer, bars = self._top(scores), self._answer, []
        each = ceil(len(scores) / MOST_BARS) or 1  # with many pieces, neighbours share a bar
        for start in range(0, len(scores), each):
            group = range(start, min(start + each, len(scores)))
            score = max(scores[n] for n in group)
            height = round(HEIGHT * score / scores[top[0]]) if score > 0 else 0
            colour = KEPT if any(n in top for n in group) else REST
            star = f'<div style="margin:0 -1em;text-align:center">{STAR}</div>' * (answer in group)
            bars.append(
                f'<div style="flex:1;min-width:0">{star}'
                f'<div style="height:{height + 1}px;background:{colour}"></div></div>'
            )
        style = f"display:flex;align-items:flex-end;gap:1px;height:{HEIGHT + 24}px"
        return f'<div style="{style}">{"".join(bars)}</div>'

    def _row(self, number: int, score: float, colour: str) -> Row:
        wanted = terms(self.query)
        text = "".join(
            f"<u><b>{escape(word)}</b></u>" if terms(word) & wanted else escape(word)
            for word in re.split(r"(\s+)", self.pieces[number])
        )
        label = f"{STAR} " * (number == self._answer) + f"[{number}]"
        edge = f"border-left:4px solid {colour}"
        return Row([Cell(f"{score:.2f}", edge), Html(f"<b>{label}</b> {text}")], "background:none")
