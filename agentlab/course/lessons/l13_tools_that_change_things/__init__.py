"""Lesson 13."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
