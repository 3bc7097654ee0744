"""Put the questions to an agent, and sum up how it did and how full its contexts were."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from agentlab.agent import Agent
from agentlab.course.evaluation import Task, evaluate, scoreboard
from agentlab.run import Run

from .questions import Question

if TYPE_CHECKING:
    import pandas as pd


def measure(make_agent: Callable[[], Agent], questions: Iterable[Question]) -> "pd.DataFrame":
    """Each question gets a fresh agent. The table is like `evaluate`'s."""
    import pandas as pd

    return pd.concat([_row(make_agent, each) for each in questions], ignore_index=True)


def _row(make_agent: Callable[[], Agent], question: Question) -> "pd.DataFrame":
    row = evaluate(lambda shop: make_agent(), [Task(question.request)], progress=False)
    if not row["passed"][0]:  # so far, passing means only that it answered
        return row
    faults = question.faults(row["run"][0].answer)
    return row.assign(passed=not faults, why=" ".join(faults))


def largest_context(run: Run) -> int:
    """The most tokens that any one model call was shown, in this run or its children."""
    sizes = [step.context.tokens for step in run.steps]
    sizes += [largest_context(child) for step in run.steps for child in step.children]
    return max(sizes, default=0)


def team_scoreboard(tables: Mapping[str, "pd.DataFrame"]) -> "pd.DataFrame":
    largest = [table["run"].map(largest_context).max() for table in tables.values()]
    return scoreboard(tables).assign(**{"largest context": largest})
