"""Lesson 18's material: a handbook, questions about it, their vectors, and a picture."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
