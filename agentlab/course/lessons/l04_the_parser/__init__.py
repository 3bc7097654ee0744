"""Lesson 04: the parser.

checks.py             the exercises' checks, and the course's answers
replies.py            the calls that a real model wrote as text
parser_playground.py  the box in which the learner types a reply
"""

from .checks import EXERCISES
from .parser_playground import ParserPlayground
from .replies import REQUESTS, json_action_agent, real_replies

__all__ = ["EXERCISES", "REQUESTS", "ParserPlayground", "json_action_agent", "real_replies"]
