"""The assembler: choose what the model is shown."""

from collections.abc import Callable
from dataclasses import replace

from agentlab.memory import Memory
from agentlab.records import Context
from agentlab.tools import Tool
from agentlab.window import default_limit, window

Assembler = Callable[[str, dict[str, Tool], Memory], Context]


def assemble(
    instructions: str, tools: dict[str, Tool], memory: Memory, token_limit: int | None = None
) -> Context:
    """Build the whole context: instructions, notes, tools, and the messages that fit."""
    schemas = [tool.schema for tool in tools.values()]
    context = Context(instructions, memory.notes(), tools=schemas)
    if token_limit is None:
        token_limit = default_limit(context)
    room = token_limit - context.tokens
    messages = window(memory.short_term.messages, room)
    return replace(context, messages=messages, token_limit=token_limit)
