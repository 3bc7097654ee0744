"""Lesson 14."""

from .checks import EXERCISES
from .faults import hide_cards
from .patients import patient, show_code

__all__ = ["EXERCISES", "hide_cards", "patient", "show_code"]
