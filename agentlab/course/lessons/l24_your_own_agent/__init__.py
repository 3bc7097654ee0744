"""Lesson 24: three briefs, and checks that know nothing about any of them."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
