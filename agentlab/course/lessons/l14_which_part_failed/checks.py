"""Lesson 14: which part failed? A diagnosis must fit one run, and a repair must pass others."""

from functools import partial
from typing import Any

from agentlab.course.checking.exercise import Exercise, Wrong

from .answer_key import CASES
from .diagnosis import judge_diagnosis
from .repair import judge_repair

WORKED_EXAMPLE = "Ada"


def _test(name: str, blame: Any, step: Any, evidence: Any, repair: Any) -> None:
    judge_diagnosis(name, blame, step, evidence)
    so_far = "Your diagnosis is right"

    def judge_changes(changed: list[str]) -> None:
        if not changed:
            raise Wrong(f"{so_far}, but your repair changed nothing in `agent`.")
        if "model" in changed:
            raise Wrong(
                f"{so_far}, but keep the model. Any model makes mistakes, so fix what is around it."
            )
        if others := [place for place in changed if place not in CASES[name].places]:
            advice = f"{so_far}, but `{others[0]}` does not need to change. Leave it as it was."
            raise Wrong(advice, got=f"you changed: {', '.join(changed)}")

    judge_repair(name, repair, so_far, judge_changes)


EXERCISES = [
    Exercise(f"14-{name.lower()}", partial(_test, name), case.cause)
    for name, case in CASES.items()
    if name != WORKED_EXAMPLE
]
