"""The step-debugger, as a notebook widget."""

import json
from collections.abc import Sequence
from typing import Any

import anywidget
import traitlets

from agentlab.agent import Agent
from agentlab.run import Run
from agentlab.views import assets
from agentlab.views.comparison import compare
from agentlab.views.data import as_conversation, stepper_data
from agentlab.views.output import Bundle, card, widget_bundle
from agentlab.views.session import Session
from agentlab.views.still import RERUN, still_view

LIVE = "A live debugger: type a request, and run the agent one part at a time."


class Debugger(anywidget.AnyWidget):
    _esm = assets.script("widget.js")
    _css = assets.stylesheet()
    data = traitlets.Unicode().tag(sync=True)

    def __init__(self, session: Session) -> None:
        self._session, self._updates = session, 0
        super().__init__(data=self._data())
        self.on_msg(self._act)

    @property
    def runs(self) -> list[Run]:
        """The runs on the screen, such as a fork that you made there."""
        return list(self._session.runs)

    def _act(self, widget: object, message: dict[str, Any], buffers: object = None) -> None:
        session, action = self._session, message.pop("action")
        problem = None
        try:
            if action == "show":
                session.shown = message["version"]
            else:
                actions: dict[str, Any] = {"ask": session.ask, "advance": session.advance}
                actions |= {"answer": session.answer, "fork": session.fork}
                actions[action](**message)
        except (ValueError, TypeError, OSError) as error:
            problem = str(error)  # raised here, it would vanish into JupyterLab's log
        finally:
            self.data = self._data(action, problem)

    def _data(self, action: str | None = None, problem: str | None = None) -> str:
        session = self._session
        self._updates += 1  # so that the browser hears back even when nothing has changed
        state = session.state() | {"after": action, "problem": problem, "update": self._updates}
        position = len(session.runs) - 1
        if session.shown and position < len(original := session.versions[0]):
            pair = original[position], session.runs[-1]
            state["comparison"] = compare(*pair, names=("Original", "Fork"))._repr_html_()
        return json.dumps(stepper_data(session.runs) | {"session": state})

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.runs)) or LIVE

    def _repr_mimebundle_(self, **options: object) -> Bundle:
        still = "".join(map(still_view, self.runs)) or card(LIVE, "#999999")
        return widget_bundle(self.model_id, still + RERUN, repr(self))


def debug(run: Run | Sequence[Run] | Agent) -> Debugger:
    """Step through a run, or a list of runs, or drive an agent live. End a cell with this."""
    if isinstance(run, Agent):
        return Debugger(Session([], run))
    return Debugger(Session(as_conversation(run)))
