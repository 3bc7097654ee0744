"""What the lesson supplies for the learner's own decorator."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from agentlab.tools import Tool, tool

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def parameters_of(function: Callable[..., Any]) -> list[tuple[str, type, bool]]:
    """Each parameter's name, its type hint, and whether it has a default."""
    return [
        (
            name,
            str if given.annotation is given.empty else given.annotation,
            given.default is not given.empty,
        )
        for name, given in inspect.signature(function).parameters.items()
    ]


def adopt(table: Mapping[str, Any]) -> list[Tool]:
    """Tools that an Agent can run, each showing the model the schema that you made for it."""
    tools = [tool(function) for function in table.values()]
    for made, function in zip(tools, table.values(), strict=True):
        made.schema = function.schema
    return tools
