"""Lesson 16's refund desk: its records, its tasks, a scripted stand-in, and a picture of paths."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
