"""Lesson 02: tools.

checks.py               the exercises' checks, and the course's answers
schema_rules.py         whether a schema accepts a value, for those checks
decorator_helpers.py    what the lesson supplies for the learner's decorator
vague_tools.py          two badly described tools, and questions for them
description_preview.py  the boxes in which the learner edits their descriptions
"""

from .checks import EXERCISES
from .decorator_helpers import JSON_TYPES, adopt, parameters_of
from .description_preview import DescriptionPreview
from .vague_tools import QUESTIONS, described, first_choices

__all__ = [
    "EXERCISES",
    "JSON_TYPES",
    "QUESTIONS",
    "DescriptionPreview",
    "adopt",
    "described",
    "first_choices",
    "parameters_of",
]
