"""The parser: turn a reply into a decision. When in doubt, run nothing and say why."""

import re
from collections.abc import Callable

from agentlab.json_text import read_json
from agentlab.records import Context, Decision, Reply, ToolCall

Parser = Callable[[Reply, Context], Decision]

MAX_ARGUMENTS_LENGTH = 100_000

UNFINISHED = {
    "truncated": "Your reply was cut off, so none of it was used. Keep it shorter.",
    "refused": "You declined this request, so none of your reply was used.",
    "unreadable": "Your tool call could not be read, so it did not run. Call one of the listed "
    "tools, with one JSON object that fits its parameters.",
}
EMPTY = "Your reply was empty. Call a tool or answer the user."
CALL_IN_TEXT = (
    "You wrote a tool call as text, so it did not run. "
    "Make a real tool call, or answer in plain words."
)
# How various model families mark a call, when the server fails to pick it out.
CALL_MARKUP = re.compile(
    r"</?tool_(calls?|use)>|<function(=|_calls?>)|<invoke name=|\[TOOL_(CALLS|REQUEST)\]"
    r"|<[|\uff5c](python_tag|tool.call)"
)


def parse(reply: Reply, context: Context) -> Decision:
    """Decide what a reply means: calls to run, an answer, or an error to send back."""
    if reply.finish != "end":
        return Decision(error=UNFINISHED[reply.finish])
    if reply.calls:
        return Decision(calls=[read_call(call, context) for call in reply.calls])
    text = without_thinking(reply.text)
    if not text:
        return Decision(error=EMPTY)
    if looks_like_a_call(text):
        return Decision(error=CALL_IN_TEXT)
    return Decision(answer=text)


def read_call(call: ToolCall, context: Context) -> ToolCall:
    """The same call with its arguments as a dict, or with its error set."""
    names = [schema["name"] for schema in context.tools]
    if call.name not in names:
        offer = f"The tools are: {', '.join(names)}." if names else "Answer without a tool."
        return call.changed(error=f"There is no tool named {call.name!r:.80}. {offer}")
    try:
        return call.changed(arguments=read_object(call.arguments_text.strip() or "{}"))
    except ValueError as problem:
        return call.changed(error=f"Write the arguments again as one JSON object: {problem}.")


def read_object(text: str) -> dict[str, object]:
    if len(text) > MAX_ARGUMENTS_LENGTH:
        raise ValueError(f"it is longer than {MAX_ARGUMENTS_LENGTH:,} characters")
    value = read_json(text)
    if not isinstance(value, dict):
        raise ValueError("this is JSON, but not an object with names and values in { }")
    return value


def without_thinking(text: str) -> str:
    """Set a leading <think> block aside. If it never closes, the model said nothing else."""
    text = text.strip()
    thinking, closed, rest = text.partition("</think>")
    # Some chat templates write the opening tag themselves, so the reply has only the closing one.
    if text.startswith("<think>") or (closed and not _only_quotes_the_tag(thinking)):
        return rest.strip()
    return text


def _only_quotes_the_tag(before: str) -> bool:
    in_code = before.startswith(("{", "[")) or before.count("```") % 2 == 1
    return in_code or "<think>" in before or before.endswith((*" `\"'(*_[:\u201c",))


def without_fence(text: str) -> str:
    """Take off one Markdown code fence, if it surrounds the whole text."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text, re.DOTALL | re.IGNORECASE)
    return fenced[1].strip() if fenced else text


def looks_like_a_call(text: str) -> bool:
    if CALL_MARKUP.search(text):
        return True
    keys = set(re.findall(r'"(name|arguments|parameters)"\s*:', text))
    return without_fence(text).startswith(("{", "[")) and "name" in keys and len(keys) > 1
