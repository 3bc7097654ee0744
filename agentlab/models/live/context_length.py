"""How many tokens a server takes: asking it, and sending no more to one that would cut them."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from agentlab.models.live.connection import Connection
from agentlab.models.live.setup import Setup
from agentlab.models.live.waiting import wait_for
from agentlab.models.providers import PROVIDERS
from agentlab.records import Context, Limits, ModelError
from agentlab.window import LARGE

ASK_SECONDS = 2
LOCAL_DEFAULT = 4096  # what Ollama and LM Studio give a model on a small computer
OLLAMA_PORT = 11434
ONE_TRY = {"max_retries": 0, "follow_redirects": False}  # a redirect could lead to another server

Get = Callable[[str], Any]  # from a path on the server to the JSON that is there


class ContextLength:
    def __init__(self, setup: Setup) -> None:
        self._setup = replace(setup, timeout=ASK_SECONDS)
        self._load_seconds = setup.timeout
        is_ollama = setup.address.port == OLLAMA_PORT  # even if the spec says chat: or openai:
        self._provider = PROVIDERS["ollama" if is_ollama else setup.provider]
        self._cuts_silently = bool(self._provider.more_room)
        self._length: int | None = None  # what the server said
        self._is_asked = self._has_replied = self._is_unloaded = False

    @property
    def limits(self) -> Limits:
        if not self._is_asked:
            self._ask()
        if self._length is None and not self._cuts_silently:
            return LARGE
        length = self._length or LOCAL_DEFAULT
        # A quarter is left for the reply.
        return Limits(tokens=length * 3 // 4, result=length // 2, careful=True)

    def note_loaded(self) -> None:
        """A local server can say only once it has loaded the model, as it has after a reply."""
        if self._is_unloaded and not self._has_replied:
            self._ask()
        self._has_replied = True

    def refuse_too_long(self, context: Context, on_wait: Callable[[float], object] | None) -> None:
        """The request and the latest step always stay, so even a fitted context can be too long."""
        if not self._cuts_silently or context.careful_tokens <= (self._length or LOCAL_DEFAULT):
            return
        if self._length or self._is_unloaded or not self._has_replied:
            self._ask()  # again, since the user may have followed the advice below
        if self._is_unloaded and self._provider is PROVIDERS["ollama"]:
            self._load(on_wait)
            self._ask()
        if self._fits(context):
            return
        keeps = f"keeps {self._length:,}" if self._length else f"may keep only {LOCAL_DEFAULT:,}"
        raise ModelError(
            f"The context may be as long as {context.careful_tokens:,} tokens, and the server of "
            f"{self._setup.name} {keeps}. It would cut the rest with no error, so nothing was "
            f"sent. Show the model less. {self._provider.more_room} If you are sure that it fits, "
            "raise Agent(context_limit=...)."
        )

    def _fits(self, context: Context) -> bool:
        if context.careful_tokens <= (self._length or LOCAL_DEFAULT):
            return True
        is_raised = (context.token_limit or 0) > self.limits.tokens
        if self._length is None:  # with no limit to raise, as in `extract`, a guess must not refuse
            return is_raised or context.token_limit is None
        # A user who raised the limit is believed, unless a low estimate is too long as well.
        text = "".join([context.system_text, *(message.text for message in context.messages)])
        return is_raised and context.tokens + sum(map(str.isdigit, text)) * 3 // 4 <= self._length

    def _ask(self) -> None:
        """No answer, a late one or a strange one only means that we do not know."""
        said = None
        if ways := self._provider.tells_length:
            with suppress(ModelError), closing(Connection(self._setup)) as connection:
                answer = wait_for(
                    lambda show: self._first_answer(connection.client, ways), "", ASK_SECONDS
                )
                said = answer if isinstance(answer, int) else None
        self._is_asked, self._is_unloaded = True, said == 0
        self._length = said or None

    def _first_answer(self, client: Any, ways: tuple[str, ...]) -> int | None:
        def get(path: str) -> Any:
            return client.get(self._url(path), cast_to=object, options=ONE_TRY)

        for way in ways:
            with suppress(Exception):
                if type(length := WAYS[way](get, self._setup.name)) is int and length >= 0:
                    return length
        return None

    def _load(self, on_wait: Callable[[float], object] | None) -> None:
        """Ollama loads a model when it is sent a request with no prompt."""
        setup = replace(self._setup, timeout=self._load_seconds)
        url, request = self._url("/api/generate"), {"model": setup.name, "stream": False}
        with closing(Connection(setup)) as connection:

            def load(show: object) -> Any:
                return connection.client.post(url, cast_to=object, body=request, options=ONE_TRY)

            wait_for(load, setup.name, setup.timeout, on_wait=on_wait)

    def _url(self, path: str) -> str:
        return self._setup.address.base_url.rstrip("/").removesuffix("/v1") + path


# Each of these gives the length, or 0 if the model is not loaded yet.
def _ollama(get: Get, name: str) -> Any:
    names = (name.lower(), f"{name.lower()}:latest")
    loaded = (each for each in get("/api/ps")["models"] if each["name"].lower() in names)
    return next((each["context_length"] for each in loaded), 0)


def _lmstudio(get: Get, name: str) -> Any:
    lengths = (
        instance["config"]["context_length"]
        for model in get("/api/v1/models")["models"]
        for instance in model["loaded_instances"]
        if name in (model.get("key"), instance.get("id"))
    )
    return min(lengths, default=0)


def _llama_cpp(get: Get, name: str) -> Any:
    return get("/props")["default_generation_settings"]["n_ctx"]


def _openrouter(get: Get, name: str) -> Any:
    return next(each["context_length"] for each in get("/v1/models")["data"] if each["id"] == name)


def _anthropic(get: Get, name: str) -> Any:
    return get(f"/v1/models/{quote(name, safe='')}")["max_input_tokens"]


WAYS = {
    "ollama": _ollama,
    "lmstudio": _lmstudio,
    "llama.cpp": _llama_cpp,
    "openrouter": _openrouter,
    "anthropic": _anthropic,
}
