"""Lesson 10."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
