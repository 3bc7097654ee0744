"""For each exercise: right answers written another way, and plausible wrong ones.

A wrong answer is an edit to the lesson's own solution, with words that its message must hold.
"""

from importlib import import_module
from pkgutil import iter_modules

RIGHT, WRONG = {}, {}
for found in iter_modules(__path__):
    lesson = import_module(f"{__name__}.{found.name}")
    RIGHT |= lesson.RIGHT
    WRONG |= lesson.WRONG
