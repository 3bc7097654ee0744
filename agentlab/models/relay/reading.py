"""From what was pasted to a Reply. Chatbots wrap their JSON in fences and friendly words."""

import json
import re
from typing import Any

from agentlab.json_text import json_text, read_json
from agentlab.models.relay.writing import AGAIN, ANSWER, CALLS, GOING_ON, OPENING, has_own_format
from agentlab.parser import without_thinking
from agentlab.records import Context, Reply, ToolCall

MAX_PASTE_LENGTH = 1_000_000
QUOTE = "[\"'\u201c\u201d\u2018\u2019]"
OBJECT = re.compile(r'\{\s*"')
STRING_OR_SPACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|\u00a0', re.DOTALL)
KEYS = ("calls", "answer", "arguments", "tool_calls", "parameters")  # JSON with one is no prose
OUR_KEY = re.compile(rf"(?:{QUOTE}|\{{\s*)(?:{'|'.join(KEYS)})\\?{QUOTE}?\s*:")
QUOTED_FORMAT = re.compile(r'\{"(?:calls|answer)": \[?"?\.\.\."?\]?\}')
WRAPPING = re.compile(r"(?:json|[`~\s])*", re.IGNORECASE)
# What comes before a reply on its line: a fence, what a web page shows in its place, or a lead-in.
FENCE_OR_LABEL = re.compile(r"(?:(?:```|~~~)\w*|\b(?:json|copy|code|edit))\s*$", re.IGNORECASE)
LEAD_IN = re.compile(r"(?:^|[\n:.!])[ \t]*$")
RETRY = 'Copy the whole reply, or tell the chatbot: "Send that again as one valid JSON object."'


class Unreadable(Exception):
    """The paste has no one meaning. The message is for the person, who is asked again."""


def read_paste(pasted: str, context: Context) -> Reply:
    if len(pasted) > MAX_PASTE_LENGTH:
        raise Unreadable(f"That is over {MAX_PASTE_LENGTH:,} characters. Copy only the reply.")
    text = pasted.strip("\ufeff\u200b \t\r\n").replace("\r\n", "\n")
    text = without_thinking(text) if text.startswith("<think>") else text
    if not text:
        raise Unreadable("That was empty. Copy the chatbot's reply, and paste it here.")
    if OPENING[:60] in text or (text.startswith(GOING_ON) and text.endswith(AGAIN)):
        raise Unreadable("That is the text for the chatbot. Paste it there, and its reply here.")
    raw = {"pasted": pasted}
    if (found := _one_object(text, has_own_format(context))) is None:
        return Reply(text, raw=raw)
    properties = (context.output_schema or {}).get("properties", {})
    if not found.keys() & {"calls", "answer"} - properties.keys():
        if has_own_format(context) or not context.tools:
            return Reply(json_text(found), raw=raw)
        found = {"calls": [found]}  # one call, without the list around it
    calls, answer = found.get("calls") or [], found.get("answer")
    if bool(calls) == (answer not in (None, "")):
        raise Unreadable(f'The reply needs "calls" or an "answer", and only one of them. {RETRY}')
    if not calls:
        return Reply(answer if isinstance(answer, str) else json_text(answer), raw=raw)
    made = sum(len(message.calls) for message in context.messages)
    numbered = enumerate(calls if isinstance(calls, list) else [calls], made + 1)
    return Reply(calls=[_call(call, f"call_{number}") for number, call in numbered], raw=raw)


def _call(call: Any, call_id: str) -> ToolCall:
    """A wrong name or wrong arguments are the model's mistake, and are left to the parser."""
    is_call = isinstance(call, dict) and isinstance(call.get("name"), str)
    if not is_call or ("arguments" not in call and len(call) > 1):
        raise Unreadable(f"That JSON is neither {CALLS} nor {ANSWER}. Ask the chatbot for one.")
    arguments = {} if call.get("arguments") is None else call["arguments"]
    written = arguments if isinstance(arguments, str) else json_text(arguments)
    return ToolCall(call["name"], written, call_id)


def _one_object(text: str, any_will_do: bool) -> dict[str, Any] | None:
    """The JSON object that is the reply, or None if the reply is plain words."""
    if '"' not in text:  # a phone or a word processor has curled them all
        text = text.replace("\u201c", '"').replace("\u201d", '"')
    text = text.strip()
    if first := OBJECT.search(text):
        text = text[: first.start()] + STRING_OR_SPACE.sub(_tidy, text[first.start() :])
    found: list[dict[str, Any]] = []
    words, position = [], 0
    objects, problem = _objects(text)
    for start, end, value in objects:
        is_whole = not position and first and start == first.start() and _is_whole(text, start, end)
        if any_will_do or is_whole or value.keys() & KEYS:
            if not _stands_apart(text[max(0, start - 40) : start], text[end : end + 40]):
                raise Unreadable(
                    f"The JSON is in the middle of a sentence, or of other JSON. {RETRY}"
                )
            found += [value] if value not in found else []
            words.append(text[position:start])
            position = end
        if len(found) > 1:
            raise Unreadable(f"That holds more than one reply, so none was used. {RETRY}")
    rest = QUOTED_FORMAT.sub("", " ".join([*words, text[position:]]))
    if OUR_KEY.search(rest) or (not found and first and (any_will_do or not first.start())):
        raise Unreadable(f"The JSON in it cannot be read: {problem}. {RETRY}")
    return found[0] if found else None


def _objects(text: str) -> tuple[list[tuple[int, int, dict[str, Any]]], str]:
    """Each object with its place, up to the first that is broken, and what is wrong with that."""
    objects, position = [], 0
    while start := OBJECT.search(text, position):
        if quoted := QUOTED_FORMAT.match(text, start.start()):
            position = quoted.end()
            continue
        try:
            _, position = json.JSONDecoder().raw_decode(text, start.start())
            objects.append((start.start(), position, read_json(text[start.start() : position])))
        except ValueError as error:
            return objects, str(error)
        except RecursionError:
            return objects, "it is nested too deeply"
    return objects, "a bracket or a quote is missing, or of the wrong kind"


def _is_whole(text: str, start: int, end: int) -> bool:
    return WRAPPING.fullmatch(text[:start] + text[end:]) is not None


def _stands_apart(before: str, after: str) -> bool:
    """In "I would send {...} if you agree", the JSON is being talked about, and not sent."""
    if after.lstrip().startswith(("]", "}", ",")):
        return False
    ends_its_line = not after.partition("\n")[0].strip()
    return bool(
        FENCE_OR_LABEL.search(before) or not before or (LEAD_IN.search(before) and ends_its_line)
    )


def _tidy(piece: re.Match[str]) -> str:
    """A web page indents with no-break spaces, and a line break in a string has one meaning."""
    return " " if piece[0] == "\u00a0" else piece[0].replace("\n", "\\n").replace("\t", "\\t")
