"""Lesson 00: start here.

checks.py        the exercises' checks, and the course's answers
moving_house.py  the opening task, and its tools
"""

from .checks import EXERCISES
from .moving_house import REQUEST, TOOLS

__all__ = ["EXERCISES", "REQUEST", "TOOLS"]
