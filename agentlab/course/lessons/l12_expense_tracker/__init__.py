"""Lesson 12: the expense tracker.

checks.py      the acceptance checks
our_answer.py  the course's own tracker
"""

from .checks import EXERCISES
from .our_answer import our_tracker

__all__ = ["EXERCISES", "our_tracker"]
