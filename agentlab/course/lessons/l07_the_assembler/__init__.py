"""Lesson 07."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
