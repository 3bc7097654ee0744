"""Two runs side by side, with the first difference marked."""

from agentlab.records import PARTS
from agentlab.run import Run
from agentlab.templates import render
from agentlab.transcript import printable
from agentlab.views import narration
from agentlab.views.differences import Place, excerpts, first_difference, frames_by_place
from agentlab.views.picture import card
from agentlab.views.quoting import isolated, quoted
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

ROWS_BEFORE, ROWS_AFTER = 4, 14


class Comparison:
    def __init__(self, a: Run, b: Run, names: tuple[str, str]) -> None:
        self.runs, self._names = (a, b), names
        self.first_difference = first_difference(a, b)
        self._frames = [frames_by_place(a), frames_by_place(b)]
        self._places = sorted(self._frames[0].keys() | self._frames[1].keys())

    def __repr__(self) -> str:
        lines = [str(self.first_difference or "The two runs are the same.")]
        if found := self.first_difference:
            pieces = excerpts(found.a, found.b)
            lines += [
                f"  {name}: {isolated(''.join(parts))}"
                for name, parts in zip(self._names, pieces, strict=True)
            ]
        return printable("\n".join(lines))

    def _repr_html_(self) -> str:
        found = self.first_difference
        split = self._places.index(found.place) if found else len(self._places)
        before = self._places[max(0, split - ROWS_BEFORE) : split]
        # After the runs part ways, what each one said and did is the story.
        after = [place for place in self._places[split + 1 :] if self._is_eventful(place)]
        body = render(
            __file__,
            "comparison.html",
            runs=list(zip(self._names, self.runs, strict=True)),
            found=found,
            excerpts=found and excerpts(found.a, found.b),
            same=split - len(before),
            before=list(map(self._turn, before)),
            after=list(map(self._turn, after[:ROWS_AFTER])),
            unlisted=len(after) - ROWS_AFTER,
            narration=narration,
            quoted=quoted,
            parts=[(part, PART_COLOURS[part]) for part in PARTS],
            error_colour=ERROR_COLOUR,
        )
        return card(body)

    def _is_eventful(self, place: Place) -> bool:
        failed = any(frames[place].failed for frames in self._frames if place in frames)
        return failed or PARTS[place[1]] in ("model", "execute")

    def _turn(self, place: Place) -> tuple[Place, list[str]]:
        return place, [each[place].sentence if place in each else "\u2013" for each in self._frames]


def compare(run_a: Run, run_b: Run, *, names: tuple[str, str] = ("A", "B")) -> Comparison:
    """Show two runs side by side. Call ids, timings and token counts are not differences."""
    if not (isinstance(run_a, Run) and isinstance(run_b, Run)):
        raise TypeError('compare needs two runs, each the result of agent.run("...").')
    if not isinstance(names, tuple | list) or len(names) != 2:
        raise ValueError('Give one name for each run, as in names=("before", "after").')
    return Comparison(run_a, run_b, names)
