"""A list of messages as a check shows it: one short line for each."""

from collections.abc import Iterable

from agentlab.records import Message


def chat_lines(messages: Iterable[Message]) -> str:
    return "\n".join(map(_line, messages))


def _line(message: Message) -> str:
    calls = ", ".join(call.name for call in message.calls)
    said = " ".join(filter(None, [message.text, calls and f"[calls {calls}]"]))
    return f"{message.role}{' (failed)' * message.failed}: {said}"
