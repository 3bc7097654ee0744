"""From a file, or from parsed JSON, to the conversations in it."""

import json
import re
from pathlib import Path
from typing import Any

from agentlab.files.disk import MAX_FILE_BYTES, decode
from agentlab.traces import lists, otlp, spans
from agentlab.traces.entries import Conversation, Json

MAX_MESSAGES = 100_000
MAX_WRAPPERS = 3  # lists and objects around a conversation
SPACE = re.compile(r"\s*")
EXPECTED = (
    "A trace is JSON or JSON Lines. It holds a list of messages, such as "
    '[{"role": "user", "content": "Hi"}], or an object with "messages" in it, or OpenTelemetry '
    'spans under "resourceSpans".'
)


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        is_large = path.stat().st_size > MAX_FILE_BYTES
        data = b"" if is_large else file.read(MAX_FILE_BYTES + 1)
    if is_large or len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB. Split it.")
    return data


def parse(data: bytes | str) -> tuple[Any, list[str]]:
    """One JSON value, or a list of those on its lines, and what must be said about reading it."""
    try:
        text = data if isinstance(data, str) else decode(data)
    except UnicodeDecodeError:
        raise ValueError(f"it is not text in UTF-8 or UTF-16. {EXPECTED}") from None
    values: list[Any] = []
    next_value, position = json.JSONDecoder().raw_decode, 0
    while (position := _after_space(text, position)) < len(text):
        check_size(len(values))
        try:
            value, position = next_value(text, position)
        except json.JSONDecodeError as error:
            # A program that is killed while it logs leaves half a line.
            if values and text[position] in "[{" and "\n" not in text[position:].rstrip():
                return values, ["The file's last line is not whole JSON, and was not read."]
            where = f"line {error.lineno}, column {error.colno}"
            raise ValueError(f"it is not JSON: {error.msg} ({where}). {EXPECTED}") from None
        values.append(value)
    if not values:
        raise ValueError(f"it is empty. {EXPECTED}")
    return values[0] if len(values) == 1 else values, []


def _after_space(text: str, position: int) -> int:
    found = SPACE.match(text, position)
    return found.end() if found else position


def check_size(messages: int) -> None:
    if messages > MAX_MESSAGES:
        raise ValueError(f"it holds more than {MAX_MESSAGES:,} messages or spans. Split it.")


def conversations_in(value: Any) -> list[Conversation]:
    if spans.is_otlp(value):
        check_size(len(raw := spans.raw_spans(value)))
        if conversations := otlp.read(raw):
            return conversations
        raise ValueError(
            "none of its spans is a model's, a tool's or an agent's. Those have a "
            "gen_ai.operation.name of chat, execute_tool or invoke_agent."
        )
    strays: list[Any] = []
    found = _find(value, strays, MAX_WRAPPERS)
    if not found:
        raise ValueError(f"it holds no messages. {EXPECTED}")
    check_size(sum(len(held[key]) if isinstance(held[key], list) else 1 for held, key in found))
    conversations = [lists.read_conversation(holder, key) for holder, key in found]
    if strays:
        conversations[0].more["(elsewhere in the file)"] = strays
        conversations[0].notes.append("Some of the file is no part of any conversation.")
    return conversations


def _find(value: Any, strays: list[Any], depth: int) -> list[tuple[Json, str]]:
    """Each object that holds messages, with their key. What lies beside those goes to `strays`."""
    if isinstance(value, list):
        check_size(len(value))
        if lists.is_messages(value):
            return [({"messages": value}, "messages")]
        inside = [(each, each) for each in value]
    elif isinstance(value, dict):
        for wrapper in ("request", "body"):
            if isinstance(body := value.get(wrapper), dict) and lists.keys_of_messages(body):
                value = {name: each for name, each in value.items() if name != wrapper} | body
        if len(keys := lists.keys_of_messages(value)) == 1:
            return [(value, keys[0])]
        if keys:  # such as sessions by their names
            others = value.keys() - keys
            strays += [{name: each} for name, each in value.items() if name in others]
            return [({"messages": value[key], "(name)": key}, "messages") for key in keys]
        if depth == MAX_WRAPPERS and lists.reader_of(value):
            return [({"messages": [value]}, "messages")]
        inside = [(each, {name: each}) for name, each in value.items()]
    else:
        return []
    found: list[tuple[Json, str]] = []
    beside: list[Any] = []
    for each, labelled in inside if depth else []:
        found += (held := _find(each, beside, depth - 1))
        beside += [] if held else [labelled]
    strays += beside if found else []
    return found
