"""For lesson 22: a sample repository, its bugs, and ways to run and show work on it."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
