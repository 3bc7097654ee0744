"""What a browser cannot do. Each attempt raises one sentence, which `skipping` shows."""

import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from IPython.core.getipython import get_ipython

BINDER = os.environ.get("AGENTLAB_BINDER", "")
ELSEWHERE = f"run it on Binder: {BINDER}" if BINDER else "install the course on a computer."


class NeedsComputer(BaseException):
    """Not an Exception, or an agent would blame its tool, and a check would blame the learner."""


def refuse(what: str) -> NoReturn:
    sentence = f"This needs {what}"
    if get_ipython().kernel.get_parent()["header"]["msg_type"] == "execute_request":
        raise NeedsComputer(sentence)
    raise RuntimeError(f"{sentence}, so {ELSEWHERE}")  # a widget shows this


def is_course_code(depth: int) -> bool:
    """Whether the notebook or the course asks. A library gets the error that it expects."""
    for frame, _ in traceback.walk_stack(sys._getframe(depth + 1)):
        module = frame.f_globals.get("__name__", "").partition(".")[0]
        if module not in sys.stdlib_module_names:
            return module in ("__main__", "agentlab")
    return False


def refuse_threads_and_programs(shell: Any) -> None:
    def refusing(original: Callable[..., Any], what: str) -> Callable[..., Any]:
        def attempt(*arguments: Any, **options: Any) -> Any:
            return refuse(what) if is_course_code(1) else original(*arguments, **options)

        return attempt

    thread = "a thread, which a browser cannot start"
    program = "another program, which a browser cannot start"
    threading.Thread.start = refusing(threading.Thread.start, thread)
    subprocess.Popen.__init__ = refusing(subprocess.Popen.__init__, program)
    os.system = refusing(os.system, program)
    shell.system = shell.getoutput = lambda *arguments, **options: refuse(program)
