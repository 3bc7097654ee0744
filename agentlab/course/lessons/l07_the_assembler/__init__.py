"""Lesson 07: the assembler.

checks.py         the exercises' checks, and the course's answers
long_chat.py      one conversation under three assemblers
window_slider.py  the slider and the charts of that conversation's tokens
"""

from .checks import EXERCISES
from .window_slider import WindowSlider

__all__ = ["EXERCISES", "WindowSlider"]
