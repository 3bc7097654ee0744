"""Lesson 19's examples. The data was written for the course by a model."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
