"""The step-debugger, as a notebook widget."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from weakref import WeakSet

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from agentlab.agent import Agent
from agentlab.keys import without_keys
from agentlab.run import Run
from agentlab.views.conversation import as_conversations
from agentlab.views.debugger import assets
from agentlab.views.debugger.data import as_json, check_size, stepper_data
from agentlab.views.debugger.session import Session
from agentlab.views.debugger.static_view import LIVE, listed, still_views
from agentlab.views.output import Bundle, still_forms, widget_bundle

RERUN = "This is a still view. Run the cell to step through it."
_debuggers: WeakSet["Debugger"] = WeakSet()


class Debugger(anywidget.AnyWidget):
    _esm = assets.script("widget.js")
    _css = assets.stylesheet()
    data = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, session: Session, choices: Sequence[list[Run]] = (), titles: Sequence[str] = ()
    ) -> None:
        self._session, self._updates = session, 0
        self._choices, self._titles, self._chosen = choices, titles, 0
        super().__init__(data=self._data())
        self.on_msg(self._act)
        session.tell = self.send
        _debuggers.add(self)
        _catch_up_after_each_cell()

    @property
    def runs(self) -> list[Run]:
        """The runs on the screen, such as a fork that you made there."""
        return list(self._session.runs)

    def catch_up(self) -> None:
        """Draw again if a cell, or another debugger, has moved one of these runs on."""
        self._session.catch_up()
        if list(map(id, self._progress())) != list(map(id, self._drawn)):
            self.data = self._data("catch_up")

    def _act(self, widget: object, message: dict[str, Any], buffers: object = None) -> None:
        action, problem = message.pop("action"), None
        try:
            if action in Session.ACTIONS:
                getattr(self._session, action)(**message)
            elif action == "choose":
                self._choose(**message)
        except KeyboardInterrupt:
            pass  # the run says where it was interrupted
        except Exception as error:
            problem = str(error)  # raised here, it would vanish into JupyterLab's log
        finally:
            self.data = self._data(action, problem)
            _catch_up()

    def _choose(self, conversation: int) -> None:
        check_size(runs := self._choices[conversation])
        self._session, self._chosen = Session(runs), conversation

    def _progress(self) -> list[object]:
        """Records are replaced and never changed, so these stay the same until something moves."""
        marks = [(run, run.stop, *run.trace[-1:]) for run in self._every_run()]
        return [self._session.pending, *(mark for each in marks for mark in each)]

    def _data(self, action: str | None = None, problem: str | None = None) -> str:
        self._drawn = self._progress()
        self._updates += 1  # so that the browser hears back even when nothing has changed
        news: dict[str, Any] = {"after": action, "problem": problem, "update": self._updates}
        if self._titles:
            news |= {"titles": self._titles, "chosen": self._chosen}
        if action:  # the still view in the cell's output is out of date
            news["still"] = {self.model_id: still_forms(self._still(), repr(self))}
        return as_json(stepper_data(self.runs) | {"session": self._session.state() | news})

    def _every_run(self) -> list[Run]:
        """Those of the original and of each fork, once each."""
        versions = self._session.versions
        return list({id(run): run for version in versions for run in version.runs}.values())

    def _still(self) -> str:
        title = self._titles[self._chosen] if self._titles else ""
        return still_views(self._every_run(), title, RERUN)

    def __repr__(self) -> str:
        return without_keys("\n\n".join(map(repr, listed(self._every_run()))) or LIVE)

    def _repr_mimebundle_(self, **options: object) -> Bundle:
        return widget_bundle(self.model_id, self._still(), repr(self))


def _catch_up(*cell: object) -> None:
    for debugger in list(_debuggers):
        debugger.catch_up()


@cache
def _catch_up_after_each_cell() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _catch_up)


def debug(run: Run | Sequence[Run] | Agent) -> Debugger:
    """Step through a run, or a list of runs, or drive an agent live. End a cell with this."""
    if isinstance(run, Agent):
        return Debugger(Session([], run))
    choices, titles = as_conversations(run)
    return Debugger(Session(choices[0]), choices, titles)
