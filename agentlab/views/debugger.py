"""The step-debugger, as a notebook widget."""

import json
from collections.abc import Sequence

import anywidget
import traitlets

from agentlab.run import Run
from agentlab.views import assets
from agentlab.views.data import stepper_data
from agentlab.views.output import Bundle, widget_bundle
from agentlab.views.still import RERUN, still_view


class Debugger(anywidget.AnyWidget):
    _esm = assets.script("widget.js")
    _css = assets.stylesheet()
    data = traitlets.Unicode().tag(sync=True)

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = list(runs)
        super().__init__(data=json.dumps(stepper_data(self.runs)))

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.runs))

    def _repr_mimebundle_(self, **options: object) -> Bundle:
        still = "".join(map(still_view, self.runs)) + RERUN
        return widget_bundle(self.model_id, still, repr(self))


def debug(run: Run) -> Debugger:
    """Step through a run, one part at a time. Make this the last line of a cell."""
    if not isinstance(run, Run):
        raise TypeError(f'debug needs a run, as in debug(agent.run("Hello")), not {run!r:.60}.')
    return Debugger([run])
