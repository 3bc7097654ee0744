"""Lesson 04."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
