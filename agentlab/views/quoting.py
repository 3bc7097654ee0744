"""Somebody else's text inside ours: it shows no key, and keeps its own direction."""

import re

from agentlab.keys import without_keys
from agentlab.records import ToolCall
from agentlab.transcript import clip

RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\u202b\u202e\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]"
)
JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def isolated(text: str) -> str:
    """In an English sentence, Arabic words on the two sides of "A102" would change places."""
    if not RIGHT_TO_LEFT.search(text):
        return text
    return "\n".join(f"\u2068{line}\u2069" for line in text.split("\n"))


def strings_isolated(call: object) -> str:
    """A call, in which each string of its arguments has its own direction."""
    return JSON_STRING.sub(lambda found: f'"{isolated(found[1])}"', str(call))


def quoted(text: object, length: int = 160) -> str:
    """One short line. Keys go first, since half a key would not be recognised."""
    return isolated(clip(without_keys(str(text)), length))


def quoted_call(call: ToolCall, length: int = 160) -> str:
    return strings_isolated(clip(without_keys(str(call)), length))
