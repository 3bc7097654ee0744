"""Try a learner's tools on the learner's own examples, and on some careless input of ours."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from agentlab.course.checking.exercise import Wrong, attempt, attempt_inside
from agentlab.course.evaluation.grading import alternatives
from agentlab.executor import as_text
from agentlab.records import ToolCall
from agentlab.tools import Tool, hand_off, tool_table

from .briefs import World
from .tasks_check import check_list, check_world, tool_names

CARELESS: dict[type, list[Any]] = {
    str: ["", "no such thing"],
    int: [-1, 0, 999],
    float: [-1.0, 0.0],
    list: [[]],
}
# A schema with one of these refuses more than a wrong type, so its refusal is the learner's work.
OWN_RULE = re.compile(r'"(enum|const|pattern|format|(exclusiveM|m)(in|ax)(imum|Length|Items))":')


def tools_of(make_tools: Any, world: World) -> dict[str, Tool]:
    given = "make_tools(a copy of my_world)"
    tools = attempt(given, make_tools, world)
    if not isinstance(tools, list | tuple):
        raise Wrong("`make_tools` must return a list of tools.", given, got=repr(tools))
    table: dict[str, Tool] = attempt_inside(make_tools, given, lambda: tool_table(tools))
    return table


def check_tools(world: Any, tasks: Any, make_tools: Any, examples: Any) -> None:
    check_world(world)
    check_list(tasks)
    tools = tools_of(make_tools, deepcopy(world))
    own = {name: tool for name, tool in tools.items() if tool.function is not hand_off}
    if len(own) < 2:
        raise Wrong("Write at least two tools: one that reads, and one that changes the world.")
    for name in tool_names(tasks):
        if name not in tools:
            advice = f"One of your tasks names `{name}`, but no tool has that name."
            raise Wrong(advice, got=", ".join(tools))
    _check_approval(tasks, [name for name, tool in tools.items() if tool.needs_approval])
    _check_descriptions(own)
    if not changing_tools(world, make_tools, examples):
        raise Wrong(
            "None of your examples changed the world that `make_tools` was given. One tool must "
            "change `world`, and one example must show it."
        )
    for name, tool in own.items():
        refused = {expected is ValueError for called, _, expected in examples if called == name}
        if False not in refused:
            raise Wrong(f"Add an example in which `{name}` works.")
        if True not in refused and tool.schema["parameters"]["properties"]:
            raise Wrong(f"Add an example of input that `{name}` must refuse with a ValueError.")
    for name, arguments, expected in examples:
        for careless in _careless(arguments) if expected is not ValueError else ():
            copy = deepcopy(world)
            _call(make_tools, tools_of(make_tools, copy)[name], careless, copy)


def changing_tools(world: World, make_tools: Any, examples: Any) -> set[str]:
    """Run the examples in order on one copy, and return the names of the tools that changed it."""
    if not isinstance(examples, list | tuple):
        raise Wrong("`examples` must be a list.", got=repr(examples))
    original, copy, changing = deepcopy(world), deepcopy(world), set()
    tools = tools_of(make_tools, copy)
    for example in examples:
        name, arguments, expected = _read(example, tools)
        given, before = str(ToolCall(name, arguments)), deepcopy(copy)
        refused, text = _call(make_tools, tools[name], arguments, copy)
        must_be_untouched(world, original, given)
        if expected is ValueError:
            if not refused:
                advice = "Your example says that this call raises a ValueError, but it returned."
                raise Wrong(advice, given, "a ValueError", text)
            _check_is_own_refusal(tools[name], arguments)
        elif refused:
            raise Wrong("Your example says that this call works.", given, expected, text)
        elif expected.casefold() not in text.casefold():
            raise Wrong("The result does not hold your example's words.", given, expected, text)
        if copy != before:
            changing.add(name)
    return changing


def must_be_untouched(world: World, original: World, given: str) -> None:
    """Every later run starts from the learner's own world, so put it back as it was."""
    if world != original:
        world.clear()
        world.update(original)
        raise Wrong("This call changed `my_world` itself. Use the parameter `world`.", given)


def _read(example: Any, tools: dict[str, Tool]) -> tuple[str, dict[str, Any], Any]:
    match example:
        case [str(name), dict(arguments), expected] if expected is ValueError or (
            isinstance(expected, str) and expected.strip()
        ):
            if name not in tools:
                advice = f"An example names `{name}`, but no tool has that name."
                raise Wrong(advice, got=", ".join(tools))
            return name, arguments, expected
    raise Wrong(
        "An example has three things: a tool's name, a dict of arguments, and either some words "
        "of the result or `ValueError`.",
        got=repr(example),
    )


def _call(make_tools: Any, tool: Tool, arguments: dict[str, Any], world: World) -> tuple[bool, str]:
    """Whether the tool refused, and what it said. Any other error is a crash."""
    given, before = str(ToolCall(tool.name, arguments)), deepcopy(world)

    def call() -> tuple[bool, str]:
        try:
            return False, as_text(tool.run(tool.validate(deepcopy(arguments))))
        except ValueError as error:
            return True, str(error)

    refused, text = attempt_inside(make_tools, given, call)
    if refused and not text.strip():
        raise Wrong("This call was refused with no message. Tell the model what is wrong.", given)
    if refused and world != before:
        raise Wrong("This call was refused, but it changed the world. Test first.", given, got=text)
    return refused, text


def _check_is_own_refusal(tool: Tool, arguments: dict[str, Any]) -> None:
    schema = tool.schema["parameters"]
    try:
        tool.validate(arguments)
    except ValueError as error:
        is_named_well = set(schema.get("required", ())) <= {*arguments} <= {*schema["properties"]}
        if not (is_named_well and OWN_RULE.search(json.dumps(schema))):
            raise Wrong(
                "The schema refuses this call before your code sees it. Give arguments with the "
                "right names and types, and a value that is wrong.",
                str(ToolCall(tool.name, arguments)),
                got=str(error),
            ) from None


def _check_approval(tasks: Any, waiting: list[str]) -> None:
    for task in tasks:
        if task.stop == "awaiting_approval" and not waiting:
            raise Wrong("This task must wait for approval, but no tool needs it.", task.request)
        for names in filter(None, map(alternatives, task.must_call)):
            if all(name in waiting for name in names):
                raise Wrong(
                    f"`{names[0]}` needs approval, so it never runs in a task. Take it out of "
                    '`must_call`, and give the task `stop="awaiting_approval"`.',
                    task.request,
                )


def _check_descriptions(tools: dict[str, Tool]) -> None:
    seen: dict[str, str] = {}
    for name, tool in tools.items():
        if (twin := seen.setdefault(tool.schema["description"], name)) != name:
            raise Wrong(f"`{twin}` and `{name}` have the same description.")
        for parameter, schema in tool.schema["parameters"]["properties"].items():
            if not schema.get("description"):
                raise Wrong(
                    f"The model is told nothing about `{parameter}` in `{name}`. Describe it "
                    "under `Args:` in the docstring, as in lesson 02."
                )


def _careless(arguments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for name, value in arguments.items():
        yield from (arguments | {name: other} for other in CARELESS.get(type(value), ()))
