"""Lesson 09."""

from . import checks, deeper_checks

EXERCISES = [*checks.EXERCISES, *deeper_checks.EXERCISES]
