"""Lesson 14: which part failed? A repair is run on requests that the lesson has not shown."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from agentlab.agent import Agent
from agentlab.course.clinic import patient
from agentlab.course.clinic.cases import CASES
from agentlab.course.exercise import Exercise, Wrong, attempt, attempt_inside
from agentlab.course.grading import Task, grade
from agentlab.records import PARTS
from agentlab.run import Run

SUSPECTS = ("instructions", "tools", "memory", *PARTS)
LOOK_ALIKES = {"tools", "execute"}


def _state(agent: Agent) -> dict[str, Any]:
    state = {name: getattr(agent, name) for name in (*SUSPECTS, "max_steps", "budget")}
    state["tools"] = [(tool.function, json.dumps(tool.schema)) for tool in agent.tools.values()]
    short_term = agent.memory.short_term
    return state | {"memory": (id(short_term), short_term.max_messages)}


def _converse(agent: Agent, task: Task) -> Run:
    return [agent.run(request) for request in (*task.earlier, task.request)][-1]


def _test(number: int, part: Any, repair: Any) -> None:
    case, part = CASES[number], str(part).strip().lower()
    if part not in SUSPECTS:
        raise Wrong(f"Name one of these: {', '.join(SUSPECTS)}.", got=repr(part))
    if part not in case.blame and part in LOOK_ALIKES and LOOK_ALIKES & set(case.blame):
        raise Wrong(
            f"`{part}` did its job. To tell `tools` from `execute`, call the tool by hand, and "
            "compare what it does with the result in the run."
        )
    if part not in case.blame:
        raise Wrong(
            f"`{part}` did its job with what it was given. Find the first moment when something "
            "is not as it should be."
        )
    for task in case.trials:
        agent = patient(number)
        shop = vars(agent)["shop"]
        before = _state(agent)
        try:
            attempt("your repair, on a fresh patient", repair, agent)
        except NotImplementedError:
            raise Wrong(
                "You named the right part. Now delete `raise NotImplementedError`, and mend it."
            ) from None
        attempt_inside(repair, "the repaired agent's settings", agent._check_settings)
        changed = [name for name, now in _state(agent).items() if now != before[name]]
        if changed != [part]:
            advice = f"You named the right part. Now change `agent.{part}`, and nothing else."
            raise Wrong(advice, got=f"you changed: {', '.join(changed) or 'nothing'}")
        given = "\n".join([*task.earlier, task.request])
        run = attempt_inside(repair, given, partial(_converse, agent, task))
        faults = grade(replace(task, stop=run.stop.reason) if task.stop == "any" else task, run)
        faults += [f"took {len(run.steps)} steps"] * (len(run.steps) > case.most_steps)
        faults += [f"paid the refunds {shop.refunds}"] * (shop.refunds != list(case.refunds))
        if faults:
            advice = (
                f"You named the right part, but on a new request the agent {'; '.join(faults)}."
            )
            raise Wrong(f"{advice} {case.tip}".strip(), given, got=str(run))


EXERCISES = [Exercise(f"14-{n:02}", partial(_test, n), case.cause) for n, case in CASES.items()]
