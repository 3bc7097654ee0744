"""Tell someone who runs a notebook of an earlier edition how to update it."""

import sys
from typing import Any

from agentlab.views.picture import Picture, card

ON_A_COMPUTER = (
    "To update it, run `python3 start.py init` in the course's folder (after pip or conda: "
    "`agentlab init`), and add your work folder's name if it is not my-agentlab. Then choose "
    "File > Reload Notebook from Disk, and restart the kernel."
)
ON_THE_SITE = "To update it, reload this page."


def how_to_update() -> str:
    steps = ON_THE_SITE if sys.platform == "emscripten" else ON_A_COMPUTER
    return (
        f"This notebook may be from an earlier edition of the course. {steps} Your answers are "
        "kept. Only lessons at the top of your work folder are updated, not those in old_lessons."
    )


def watch_for_old_imports() -> None:
    """Every lesson imports this package first, so this is in place before an old import fails."""
    ipython = sys.modules.get("IPython")  # if it is not loaded, this is no notebook
    if ipython and (shell := ipython.get_ipython()):
        shell.events.register("post_run_cell", _explain)


def _explain(result: Any) -> None:
    from IPython.display import display

    error = result and result.error_in_exec
    if isinstance(error, ImportError) and (error.name or "").partition(".")[0] == "agentlab":
        text = how_to_update().replace("`", '"')
        display(Picture(card(text, "#E69F00"), text))
