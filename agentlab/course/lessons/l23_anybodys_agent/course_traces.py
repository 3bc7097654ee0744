"""The lesson's traces. scripts/framework_traces.py has the frameworks write them."""

from dataclasses import replace
from pathlib import Path

from agentlab.run import Run
from agentlab.traces import read_trace

TRACES = Path(__file__).parent / "traces"
STAND_IN = "scripted-stand-in"


def course_trace(name: str) -> list[Run]:
    """Like `read_trace`, but the scripted model is named even where the format names no model."""
    runs = read_trace(TRACES / name)
    for run in runs:
        run.trace = [replace(s, source=replace(s.source, name=STAND_IN)) for s in run.trace]
    return runs
