"""A run as a pandas table."""

import pandas as pd

from agentlab.run import Run
from agentlab.views.measures import tokens_by_kind
from agentlab.views.theme import KIND_COLOURS

COLUMNS = ["calls", "results", "errors", "answer", "stop", "input tokens", "output tokens"]
COLUMNS += ["estimated", *(f"shown: {kind}" for kind in KIND_COLOURS), "source"]


def run_table(run: Run) -> pd.DataFrame:
    """One row for each step. The `shown` columns are always estimates."""
    rows = [
        [
            [str(call) for call in step.decision.calls],
            [seen.text for seen in step.observations],
            sum(seen.failed for seen in step.observations) + bool(step.decision.error),
            step.decision.answer,
            step.stop and step.stop.reason,
            step.usage.input_tokens,
            step.usage.output_tokens,
            step.usage.estimated,
            *tokens_by_kind(step.context).values(),
            str(step.source),
        ]
        for step in run.steps
    ]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="step"), COLUMNS)
