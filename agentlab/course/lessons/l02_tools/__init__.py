"""Lesson 02."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
