"""What the wire formats have in common."""

import re
from typing import Any

from agentlab.records import Context, Echo, Message, Source, ToolCall, Usage

Json = dict[str, Any]


class Failed(Exception):
    """The server answered 200, and says in the reply that it failed."""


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


def sendable(context: Context) -> list[Message]:
    """A model may return an empty turn, but no server takes one back."""
    return [m for m in context.messages if m.role != "assistant" or m.text.strip() or m.calls]
