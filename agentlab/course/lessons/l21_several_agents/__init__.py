"""For lesson 21: logs to share out among workers, questions about them, and a picture."""

from .checks import EXERCISES

__all__ = ["EXERCISES"]
