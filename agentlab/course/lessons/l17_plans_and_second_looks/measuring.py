"""`evaluate`, for tasks that are graded by their own `faults` and not by words in the answer."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, TypeVar

from agentlab.agent import Agent
from agentlab.course.evaluation import Task, evaluate

from .rota import Rota
from .stockroom import Stockroom

if TYPE_CHECKING:
    import pandas as pd

Case = TypeVar("Case", Rota, Stockroom)


def measure(make_agent: Callable[[Case], Agent], cases: Iterable[Case]) -> "pd.DataFrame":
    """Give a fresh copy of each case to `make_agent(case)`. The table is like `evaluate`'s."""
    import pandas as pd

    return pd.concat([_row(make_agent, deepcopy(case)) for case in cases], ignore_index=True)


def _row(make_agent: Callable[[Case], Agent], case: Case) -> "pd.DataFrame":
    row = evaluate(make_agent, [Task(case.request)], lambda: case, progress=False)
    if row["passed"][0]:  # so far, that means only that it answered
        faults = case.faults(row["run"][0].answer)
        return row.assign(passed=not faults, why=" ".join(faults))
    return row
