"""Models: anything that takes a Context and returns a Reply."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from agentlab.keys import without_keys
from agentlab.models.find_keys import keep_secrets_in
from agentlab.models.live import LiveModel
from agentlab.models.live.options import read_options
from agentlab.models.live.setup import read_setup
from agentlab.models.on_text import InOnePiece
from agentlab.models.providers import PROVIDERS
from agentlab.models.recording import record, replay
from agentlab.models.relay import Relay
from agentlab.models.scripted import ScriptedModel
from agentlab.models.settings import read_settings, where_set
from agentlab.models.simulated import SimulatedModel
from agentlab.records import Model, ModelError

__all__ = ["ScriptedModel", "SimulatedModel", "connect", "record"]

WITHOUT_SERVER: dict[str, Callable[[str], Model]] = {
    "simulated": lambda name: SimulatedModel(),
    "relay": Relay,
    "replay": replay,
}


def connect(
    spec: str | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    timeout: float | None = None,
    options: dict[str, Any] | None = None,
    on_text: Callable[[str], object] | None = None,
) -> Model:
    """Return the model that `spec` names, such as "simulated", "relay" or "ollama:MODEL".

    With no spec, use the settings AGENTLAB_MODEL, AGENTLAB_BASE_URL and AGENTLAB_API_KEY from the
    environment or a .env file. With none of those either, use the simulated model.

    `options` are fields for a real model's request, such as {"temperature": 0.7}. None removes one.
    `on_text` is called with each piece of the reply's text, as it comes.
    """
    fields = read_options(options)
    if on_text is not None and not callable(on_text):
        raise ModelError("on_text= takes a function, as in on_text=print, with no brackets.")
    keep_secrets_in("", {"spec": spec, "base_url": base_url, "api_key": api_key})
    if spec_is_a_setting := spec is None:
        spec = read_settings().get("AGENTLAB_MODEL", "simulated")
    else:
        with suppress(ModelError):  # whichever the model, the keys in .env must be known, to hide
            read_settings()
    prefix, _, name = (piece.strip() for piece in str(spec).partition(":"))
    prefix = prefix.lower()
    if prefix in WITHOUT_SERVER and not (prefix == "simulated" and name):
        model = WITHOUT_SERVER[prefix](without_keys(name))
        return model if on_text is None else InOnePiece(model, on_text)
    if prefix not in PROVIDERS:
        # The spec is not quoted, because a key pasted into the wrong place would be shown.
        what = f"The value of {where_set('AGENTLAB_MODEL')}" if spec_is_a_setting else "That"
        raise ModelError(
            f"{what} is not a model spec. Use simulated, relay, replay:NAME, or PROVIDER:MODEL "
            f"with one of these providers: {', '.join(PROVIDERS)}."
        )
    setup = read_setup(prefix, name, base_url, api_key, timeout, spec_is_a_setting)
    return LiveModel(setup, fields, on_text)
