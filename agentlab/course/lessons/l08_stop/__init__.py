"""Lesson 08."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
