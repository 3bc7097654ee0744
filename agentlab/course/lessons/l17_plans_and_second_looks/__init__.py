"""The examples for lesson 17: a stockroom, some rotas, and a picture of a plan."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
