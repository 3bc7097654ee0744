"""What the wire formats have in common."""

import re
from collections.abc import Iterator
from typing import Any

from agentlab.records import Echo, Message, Schema, Source, ToolCall, Usage

Json = dict[str, Any]

# The keywords that strict mode accepts at every provider. Any other turns strict mode off.
STRICT_KEYWORDS = {
    *("type", "description", "title", "enum", "const", "anyOf", "items", "$ref", "$defs"),
    *("properties", "required", "additionalProperties"),
}


def tag(source: Source) -> str:
    return f"{source.provider}:{source.name} on {source.server}"


def make_echo(source: Source, data: Json) -> Echo | None:
    return Echo(tag(source), data) if data else None


def echo_for(source: Source, message: Message) -> Json:
    """What this very model asked to see again. Another's would be refused, or worse, read."""
    return message.echo.data if message.echo and message.echo.provider == tag(source) else {}


def safe_call(call: ToolCall) -> ToolCall:
    """A past call in a form that no server refuses, even if the model wrote nonsense."""
    legal = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    return ToolCall(legal[:64] or "unnamed", arguments, call.id)


def read_call(name: Any, arguments: Any, call_id: Any) -> ToolCall:
    return ToolCall(str(name or ""), "" if arguments is None else arguments, str(call_id or ""))


def read_usage(input_tokens: Any, output_tokens: Any) -> Usage | None:
    counted = isinstance(input_tokens, int) and isinstance(output_tokens, int) and input_tokens > 0
    return Usage(input_tokens, output_tokens) if counted else None


def subschemas(schema: Schema) -> Iterator[Schema]:
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in [*children, *schema.get("anyOf", []), schema.get("items")]:
        if isinstance(child, dict):
            yield from subschemas(child)


def allows_strict(schema: Schema) -> bool:
    """Whether a provider can hold the model to this schema exactly as it is written."""

    def allowed(part: Schema) -> bool:
        if "$ref" in part:
            return len(part) == 1
        if part.get("type") == "object":
            all_required = set(part.get("required", [])) == set(part.get("properties", {}))
            if not all_required or part.get("additionalProperties") is not False:
                return False
        if part.get("type") == "array" and "items" not in part:
            return False
        return part.keys() <= STRICT_KEYWORDS and ("type" in part or "anyOf" in part)

    return schema.get("type") == "object" and all(map(allowed, subschemas(schema)))
