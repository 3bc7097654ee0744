"""Lesson 03."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
