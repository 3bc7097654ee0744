"""From a stream of Chat Completions chunks to the body that would have come all at once.

The SDK joins the pieces. It expects them as OpenAI writes them, so other servers' are tidied first.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk

from agentlab.models.live import wire
from agentlab.models.live.wire import Json

# The SDK joins every field that comes twice. Some servers repeat the role, or a call's id.
JOINED = ("refusal", "reasoning", "reasoning_content", "function_call")
DONE = re.compile(rb"[\r\n]data: ?\[DONE\]")


def read_stream(chunks: Any, show: Callable[[str], None]) -> Json:
    state: ChatCompletionStreamState[Any] = ChatCompletionStreamState()
    calls, details = Calls(), list[Json]()
    about: Json = {}
    whole: Json = {"role": "assistant"}
    reason, has_choices, ending = None, False, Ending(chunks.response)

    def join(delta: Json) -> None:
        state.handle_chunk(ChatCompletionChunk.construct(choices=[{"index": 0, "delta": delta}]))

    for chunk in (each.to_dict(warnings=False) for each in chunks):
        about |= {name: value for name, value in chunk.items() if value}
        for choice in chunk.get("choices") or []:  # usage, and Azure's filter, come with none
            if choice.get("index"):
                continue
            if choice.get("error"):
                raise wire.Failed(choice["error"])
            has_choices = True
            reason = choice.get("finish_reason") or reason
            delta = choice.get("delta") or {}
            tidy = {name: delta[name] for name in JOINED if delta.get(name)}
            tidy["content"] = text = wire.chat_text(delta)
            join(tidy)
            for fragment in delta.get("tool_calls") or []:  # older SDKs must get them one by one
                join({"tool_calls": [calls.tidy(fragment)]})
            if delta.get("extra_content"):
                whole["extra_content"] = delta["extra_content"]
            _add_details(details, delta.get("reasoning_details") or [])
            show(text)
    if not (reason or (ending.is_seen and has_choices)):
        raise EOFError("the stream ended before the reply did")
    joined = state.current_completion_snapshot.choices[0].message.to_dict(warnings=False)
    message = whole | joined | ({"reasoning_details": details} if details else {})
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    return about | {"object": "chat.completion", "choices": choices}


class Ending:
    """Some servers end with [DONE] and no finish_reason. The SDK does not say if it saw [DONE]."""

    def __init__(self, response: Any) -> None:
        self.is_seen, self._read = False, response.iter_bytes
        response.iter_bytes = self._watch

    def _watch(self) -> Iterator[bytes]:
        recent = b""
        for data in self._read():
            recent = recent[-16:] + data
            self.is_seen = self.is_seen or bool(DONE.search(recent))
            yield data


class Calls:
    """Numbers the calls from 0. Gemini gives no index, and some servers give all the same one."""

    def __init__(self) -> None:
        self._firsts: list[Json] = []  # the first fragment of each call
        self._places: dict[int | None, int] = {}  # from the server's index to ours

    def tidy(self, fragment: Json) -> Json:
        index, call_id = fragment.get("index"), fragment.get("id") or ""
        function = fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        first = self._firsts[self._places[index]] if index in self._places else None
        if first is None or (name and (call_id != first["id"] if call_id else not first["id"])):
            self._places[index] = len(self._firsts)
            self._firsts.append({"id": call_id, "name": name})
        else:
            call_id = "" if first["id"] else call_id
            name = "" if name == first["name"] else name
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        tidy = {"index": self._places[index], "id": call_id, "type": "function"}
        return fragment | tidy | {"function": {"name": name, "arguments": text}}


def _add_details(details: list[Json], fragments: list[Json]) -> None:
    """OpenRouter's reasoning comes in pieces, and its signature covers the whole."""
    for fragment in fragments:
        last = details[-1] if details else {}
        same = all(last.get(name) == fragment.get(name) for name in ("type", "index"))
        if last and same and "data" not in fragment:
            for name, value in fragment.items():
                if value:
                    joins = name in ("text", "summary")
                    last[name] = (last.get(name) or "") + value if joins else value
        else:
            details.append(fragment)
