"""A cell that a browser cannot run gets one sentence, and the cells after it still run."""

import ast
import sys
import traceback
from typing import Any

from agentlab_browser.limits import BINDER, ELSEWHERE, NeedsComputer
from IPython.display import display


class Skipper:
    def __init__(self, shell: Any) -> None:
        self.shell, self.cell = shell, ""
        self.unset: dict[str, str] = {}  # the names that skipped code would have set, and why
        self.show_traceback, shell.showtraceback = shell.showtraceback, self.show
        shell.events.register("pre_run_cell", self.note)

    def note(self, info: Any) -> None:
        self.cell = info.raw_cell

    def show(self, *arguments: Any, **options: Any) -> None:
        error = sys.exception()
        if isinstance(error, NeedsComputer):
            reason = str(error)
        elif isinstance(error, NameError) and error.name in self.unset:
            reason = self.unset[error.name]
        else:
            return self.show_traceback(*arguments, **options)
        self.forget_the_rest(error, reason)
        request = self.shell.kernel.get_parent()
        say(reason, request["metadata"].get("agentlabResult", ""))  # from run/main.js

    def forget_the_rest(self, error: BaseException, reason: str) -> None:
        """Or a later cell would take an older `run` for the one that was never made."""
        frames = traceback.walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_globals is self.shell.user_ns), 0)
        for statement in ast.parse(self.shell.transform_cell(self.cell)).body:
            if statement.end_lineno < line:
                continue
            for name in names_set_by(statement):
                self.unset[name] = reason
                if not isinstance(statement, ast.Import | ast.ImportFrom):
                    self.shell.user_ns.pop(name, None)


def names_set_by(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Name(ctx=ast.Store()):
            return [node.id]
        case ast.comprehension():
            return []
    return [name for child in ast.iter_child_nodes(node) for name in names_set_by(child)]


def say(reason: str, result: str) -> None:
    """`result` is the address of this cell on the page to read, if it is one of the lesson's."""
    from agentlab.templates import render
    from agentlab.views.picture import card

    html = render(__file__, "skipped.html", reason=reason, binder=BINDER, result=result)
    forms = {
        "text/html": str(card(html)),
        "text/plain": f"{reason}, so skip it here or {ELSEWHERE}",
    }
    display(forms, raw=True)
