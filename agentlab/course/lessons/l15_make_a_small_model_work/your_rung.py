"""The rung that a learner builds in lesson 15, from a parser and a menu of their own."""

from collections.abc import Callable

from agentlab.assembler import Assembler
from agentlab.course.ladder.better_parts import offer
from agentlab.memory import Memory
from agentlab.records import Context, Message
from agentlab.text_protocol import assemble_text
from agentlab.tools import Tool


def assembler_for(menu: Callable[[list[str], list[Message]], list[str]]) -> Assembler:
    """An assembler for JSON actions, whose schema allows only the names that `menu` returns."""

    def assemble(instructions: str, tools: dict[str, Tool], memory: Memory) -> Context:
        actions = menu(list(tools), list(memory.short_term.messages))
        return offer(assemble_text(instructions, tools, memory), list(actions))

    return assemble
