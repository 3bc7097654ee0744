"""Lesson 22: a coding agent.

repository.py       throwaway copies of the repository in sample/
bugs.py             the bug reports, and how each bug is put in
script_runner.py    runs a script in another Python
stop_rule.py        stops when the window is full
scripted_models.py  stand-ins for a model
picture.py          the lines that an agent saw and changed
tool_tester.py      tries a learner's tools in a temporary folder
answers.py          the course's answers, which the notebook calls `ours`
checks.py           the exercises, and how each is checked
"""

from . import answers as ours
from .bugs import KITCHEN, RECORDED, UNRECORDED, Bug
from .checks import EXERCISES
from .picture import repository_map
from .repository import fresh_copy, read_text, snapshot, write_text
from .script_runner import all_tests_pass, run_python
from .scripted_models import cheating_model, mending_model, prying_model
from .stop_rule import stop_when_full

__all__ = [
    "EXERCISES",
    "KITCHEN",
    "RECORDED",
    "UNRECORDED",
    "Bug",
    "all_tests_pass",
    "cheating_model",
    "fresh_copy",
    "mending_model",
    "ours",
    "prying_model",
    "read_text",
    "repository_map",
    "run_python",
    "snapshot",
    "stop_when_full",
    "write_text",
]
