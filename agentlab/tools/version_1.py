"""Tools as a recording of format version 1 knew them, so that its replay is shown the same."""

import copy
import inspect
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from agentlab.records import Schema
from agentlab.tools import Tool
from agentlab.tools.docstrings import read_docstring

ARGS = re.compile(r"^Args:\n((?:[ \t]+.*\n?|\n)*)", re.MULTILINE)
ENTRY = re.compile(r"^( +)(\w+)(?: \(.*?\))?:(.*(?:\n\1 +.*)*)", re.MULTILINE)

_read_today = lru_cache(maxsize=256)(read_docstring)


def as_in_version_1(tool: Tool) -> Tool:
    """A copy. Whatever the user has changed in the tool stays changed, and so causes a miss."""
    if not hasattr(tool, "_arguments"):  # its schema was given, and not made from a function
        return tool
    old = copy.copy(tool)
    old.schema, old._arguments = copy.deepcopy(tool.schema), copy.copy(tool._arguments)
    _describe(old.schema, inspect.getdoc(tool.function) or "")
    defaults = tool._arguments.defaults
    for name, about in old.schema["parameters"]["properties"].items():
        _show_default(about, defaults.get(name))
    # Null was no way to leave an argument out, and each call had its own copy of a default.
    old._arguments.may_be_none = set()
    old._arguments.defaults = {
        name: copy.deepcopy(value) if type(value) in (list, dict, set) else value
        for name, value in defaults.items()
    }
    return old


def _describe(schema: Schema, docstring: str) -> None:
    """Only an `Args:` section was read, and whatever was not understood in it was dropped."""
    properties = schema["parameters"]["properties"]
    description, today = _read_today(docstring, tuple(properties))
    section = ARGS.search(docstring)
    if schema["description"] == description:
        schema["description"] = ARGS.sub("", docstring, count=1).strip()
    entries = ENTRY.findall(section[1]) if section else []
    then = {name: " ".join(text.split()) for _, name, text in entries}
    for name, about in properties.items():
        if about.get("description") == today.get(name) != then.get(name):
            about.pop("description", None)
            described = {"description": then[name]} if name in then else {}
            properties[name] = dict(sorted((about | described).items()))


def _show_default(about: Schema, default: Any) -> None:
    if type(default).__module__ == "numpy":
        about.pop("default", None)
    elif isinstance(default, set | frozenset) and "default" in about:
        with suppress(TypeError):
            about["default"] = sorted(about["default"])
