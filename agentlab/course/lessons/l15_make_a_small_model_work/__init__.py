"""Lesson 15."""

from . import checks, part_checks

EXERCISES = [*checks.EXERCISES, *part_checks.EXERCISES]
