"""Lesson 01."""

from . import checks, loop_checks

EXERCISES = [*checks.EXERCISES, *loop_checks.EXERCISES]
