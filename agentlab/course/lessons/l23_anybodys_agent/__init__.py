"""Lesson 23: anybody's agent.

plain_shop.py       the tools that the three programs in programs/ use
program_picture.py  a program with its six parts marked
course_traces.py    opens the traces in traces/
calls.py            a run's calls as plain dicts
cases.py            the four traces to diagnose, with their causes
diagnosis.py        judges a diagnosis
picture.py          what the checks found in many runs
answers.py          the course's answers
checks.py           the exercises, and how each is checked
"""

from .calls import ADMISSIONS, calls_in, claimed_refunds
from .checks import EXERCISES
from .course_traces import TRACES, course_trace
from .picture import sweep_picture
from .plain_shop import get_order_status
from .program_picture import show_program

__all__ = [
    "ADMISSIONS",
    "EXERCISES",
    "TRACES",
    "calls_in",
    "claimed_refunds",
    "course_trace",
    "get_order_status",
    "show_program",
    "sweep_picture",
]
