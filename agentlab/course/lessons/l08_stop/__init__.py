"""Lesson 08: stop.

checks.py          the exercises' checks, and the course's answers
stuck_search.py    a search that finds nothing, and a model that repeats it
budget_sliders.py  one task, run again under the limits that sliders set
"""

from .budget_sliders import BudgetSliders
from .checks import EXERCISES
from .stuck_search import search_help, stuck_model

__all__ = ["EXERCISES", "BudgetSliders", "search_help", "stuck_model"]
