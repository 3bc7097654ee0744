"""`agentlab report`: who is stuck where, as text, a CSV file and a heat map."""

import csv
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

from agentlab.course.exercises import EXERCISES
from agentlab.views.output import escape
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS
from agentlab.workshop.progress import Progress

LOOKS = {
    "right": ("#", "\u2713", PART_COLOURS["assemble"]),
    "wrong": ("x", "\u2715", ERROR_COLOUR),
    "not started": (".", "\u00b7", "#DDDDDD"),
    "not run": ("-", "", "#FFFFFF"),
}
PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>agentlab: who is stuck where</title>
<style>
body {{ font: 14px system-ui, sans-serif; margin: 1.5em; color: #000; background: #FFF; }}
table {{ border-collapse: collapse; }}
td {{ min-width: 1.3em; border: 1px solid #BBB; text-align: center; }}
th {{ padding: 2px 6px 2px 0; font-weight: 400; text-align: left; white-space: nowrap; }}
thead th {{ position: sticky; top: 0; padding: 0; background: #FFF; vertical-align: bottom; }}
thead span {{ writing-mode: vertical-rl; rotate: 180deg; padding: 4px 0; }}
</style>
<h1>Who is stuck where</h1>
<p>{key}</p>
<table><thead><tr><th></th>{head}</tr></thead><tbody>{rows}</tbody></table>
</html>
"""


class Report:
    def __init__(self, progress: Progress) -> None:
        self.skipped = progress.skipped
        marks = [pair for mine in progress.results.values() for pair in mine.items()]
        self.failures = Counter(name for name, result in marks if result == "wrong")
        # Only the lessons that someone has tried, in the course's order.
        tried = {_lesson(name) for name, result in marks if result in ("wrong", "right")}
        known = dict.fromkeys([*EXERCISES, *(name for name, _ in marks)])
        self.exercises = sorted((name for name in known if _lesson(name) in tried), key=_lesson)
        self.rows = {
            learner: {name: mine.get(name, "not run") for name in self.exercises}
            for learner, mine in sorted(progress.results.items(), key=lambda p: p[0].casefold())
        }

    def __str__(self) -> str:
        lessons = {name: list(group) for name, group in groupby(self.exercises, _lesson)}
        lines = [" ".join(name.ljust(len(group)) for name, group in lessons.items())]
        for learner, mine in self.rows.items():
            marks = [
                "".join(LOOKS[mine[each]][0] for each in group).ljust(len(name))
                for name, group in lessons.items()
            ]
            wrong = [name for name, result in mine.items() if result == "wrong"]
            # The name goes last, because letters of other scripts differ in width.
            stuck = f" (stuck at {wrong[-1]})" if wrong else ""
            lines.append(f"{' '.join(marks)}  {learner}{stuck}")
        lines.append("   ".join(f"{look[0]} {result}" for result, look in LOOKS.items()))
        if not lessons:
            lines.append("Nobody has saved a notebook with an answer in it yet.")
        if self.failures:
            lines += ["", "Most-failed checks:"]
            lines += [
                f"{n:4} of {len(self.rows)}  {name}" for name, n in self.failures.most_common(5)
            ]
        return "\n".join([*lines, *(f"Skipped {problem}" for problem in self.skipped)])

    def write_csv(self, path: Path) -> None:
        # With the mark that utf-8-sig writes first, Excel reads names in any script.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(
                ["learner", *(n if n in EXERCISES else _as_text(n) for n in self.exercises)]
            )
            writer.writerows([_as_text(name), *mine.values()] for name, mine in self.rows.items())

    def write_heat_map(self, path: Path) -> None:
        def cell(result: str, tag: str = "td") -> str:
            _, sign, colour = LOOKS[result]
            return f'<{tag} title="{result}" style="background:{colour}">{sign or "&nbsp;"}</{tag}>'

        rows = [
            f'<tr><th scope="row">{escape(name)}</th>{"".join(map(cell, mine.values()))}</tr>'
            for name, mine in self.rows.items()
        ]
        page = PAGE.format(
            key=" &emsp; ".join(f"{cell(result, 'samp')} {result}" for result in LOOKS),
            head="".join(f'<th scope="col"><span>{escape(n)}</span></th>' for n in self.exercises),
            rows="\n".join(rows),
        )
        path.write_text(page, encoding="utf-8")


def _lesson(exercise: str) -> str:
    return exercise.partition("-")[0]


def _as_text(name: str) -> str:
    """A spreadsheet would run =1+1 as a formula, and read 007 as 7 or March 3 as a date."""
    is_plain = name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE")
    return name if is_plain and not re.fullmatch(r"[A-Za-z]{3,9}[ ./-]\d+", name) else f"'{name}"
