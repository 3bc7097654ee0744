"""Lesson 09: the loop.

checks.py          the checks of the step, the loop and the delivery tool
deeper_checks.py   the checks of "Going deeper"
record_keeping.py  what lets the debugger open the runs of the learner's loop
"""

from . import checks, deeper_checks
from .record_keeping import add_step, end_run, make_step, start_run

__all__ = ["EXERCISES", "add_step", "end_run", "make_step", "start_run"]

EXERCISES = [*checks.EXERCISES, *deeper_checks.EXERCISES]
