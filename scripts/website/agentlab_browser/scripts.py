"""Lesson 22's `run_python`, where there is no other Python: the script runs in this one."""

import io
import runpy
import sys
import traceback
import warnings
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path

from agentlab_browser.deadline import TimeIsUp, deadline


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        from agentlab.course.lessons.l22_coding_agent.script_runner import MOST_BYTES

        if self.tell() >= MOST_BYTES:
            raise TimeIsUp
        return super().write(text)


def run_python(folder: Path, script: str, seconds: float = 20) -> str:
    """Run a script that is in the folder, and return all that it printed."""
    from agentlab.course.lessons.l22_coding_agent.script_runner import STOPPED

    folder, printed = Path(folder).resolve(), Printed()
    modules, path = dict(sys.modules), list(sys.path)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        with chdir(folder), redirect_stdout(printed), redirect_stderr(printed), deadline(seconds):
            run(folder / script)
    except TimeIsUp:
        return STOPPED
    finally:
        sys.path[:] = path
        for name in sys.modules.keys() - modules.keys():  # the next run must see an edited file
            if name.partition(".")[0] not in sys.stdlib_module_names:
                del sys.modules[name]
    return printed.getvalue().rstrip("\n")


def run(script: Path) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            runpy.run_path(str(script), run_name="__main__")
    except SystemExit as leaving:
        if not isinstance(leaving.code, int | None):
            print(leaving.code)
    except Exception:
        traceback.print_exc()
