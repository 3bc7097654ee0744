"""Lesson 00."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
