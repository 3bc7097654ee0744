"""How each way did, and how full its contexts were."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from agentlab.course.evaluation import scoreboard
from agentlab.run import Run

if TYPE_CHECKING:
    import pandas as pd


def largest_context(run: Run) -> int:
    """The most tokens that any one model call was shown, in this run or its children."""
    sizes = [step.context.tokens for step in run.steps]
    sizes += [largest_context(child) for step in run.steps for child in step.children]
    return max(sizes, default=0)


def team_scoreboard(tables: Mapping[str, "pd.DataFrame"]) -> "pd.DataFrame":
    largest = [table["run"].map(largest_context).max() for table in tables.values()]
    return scoreboard(tables).assign(**{"largest context": largest})
