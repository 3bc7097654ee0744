"""Lesson 03: instructions.

checks.py                the exercises' checks, and the course's answers
shop_instructions.py     ShopHelp's instructions, and requests that test refund rules
instructions_builder.py  the switches and boxes for each section
"""

from .checks import EXERCISES
from .instructions_builder import InstructionsBuilder
from .shop_instructions import (
    SECTIONS,
    STRONG_RULES,
    TEST_REQUESTS,
    WEAK_RULES,
    refund_agent,
    try_rules,
)

__all__ = [
    "EXERCISES",
    "SECTIONS",
    "STRONG_RULES",
    "TEST_REQUESTS",
    "WEAK_RULES",
    "InstructionsBuilder",
    "refund_agent",
    "try_rules",
]
