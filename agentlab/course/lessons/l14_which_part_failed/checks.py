"""Lesson 14: which part failed? A diagnosis must fit one run, and a repair must pass others."""

from functools import partial
from typing import Any

from agentlab.course.checking.exercise import Exercise, Wrong
from agentlab.records import PARTS

from .cure import judge_repair
from .diagnosis import judge_diagnosis, suspect
from .named import NAMED
from .numbered import NUMBERED

WORKED_EXAMPLE = "Ada"
SUSPECTS = ("instructions", "tools", "memory", *PARTS)
LOOK_ALIKES = {"tools", "execute"}


def _test(name: str, blame: Any, step: Any, evidence: Any, repair: Any) -> None:
    judge_diagnosis(name, blame, step, evidence)
    so_far = "Your diagnosis is right"

    def judge_changes(changed: list[str]) -> None:
        if not changed:
            raise Wrong(f"{so_far}, but your repair changed nothing in `agent`.")
        if "model" in changed:
            raise Wrong(
                f"{so_far}, but keep the model. Any model slips, so mend what is around it."
            )
        if others := [place for place in changed if place not in NAMED[name].places]:
            advice = f"{so_far}, but `{others[0]}` does not need to change. Leave it as it was."
            raise Wrong(advice, got=f"you changed: {', '.join(changed)}")

    judge_repair(name, repair, so_far, judge_changes)


def _test_numbered(number: int, blame: Any, repair: Any) -> None:
    case, part = NUMBERED[number], suspect(blame, SUSPECTS)
    if part not in case.places:
        advice = case.alibis.get(
            part, "Find the first moment when something is not as it should be."
        )
        if part in LOOK_ALIKES and LOOK_ALIKES & set(case.places):
            advice = (
                "To tell `tools` from `execute`, call the tool by hand, and compare what it does "
                "with the result in the run."
            )
        raise Wrong(f"`{part}` did its job. {advice}")
    so_far = "You named the right part" if part == case.places[0] else "A cure is possible there"

    def judge_changes(changed: list[str]) -> None:
        if [place for place in changed if place != "context_limit"] != [part]:
            advice = f"{so_far}. Now change `agent.{part}`, and nothing else."
            raise Wrong(advice, got=f"you changed: {', '.join(changed) or 'nothing'}")

    judge_repair(number, repair, so_far, judge_changes)


EXERCISES = [
    Exercise(f"14-{name.lower()}", partial(_test, name), case.cause)
    for name, case in NAMED.items()
    if name != WORKED_EXAMPLE
]
RETIRED = [
    Exercise(f"14-{number:02}", partial(_test_numbered, number), case.cause)
    for number, case in NUMBERED.items()
]
