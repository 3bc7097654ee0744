"""Lesson 23: ShopHelp in three frameworks, and the traces that they gave."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
