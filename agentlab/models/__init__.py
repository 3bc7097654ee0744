"""Models: anything that takes a Context and returns a Reply."""

import re

from agentlab.models.live import LiveModel
from agentlab.models.providers import PROVIDERS
from agentlab.models.recording import record, replay
from agentlab.models.scripted import ScriptedModel
from agentlab.models.settings import read_settings
from agentlab.models.simulated import SimulatedModel
from agentlab.records import Model, ModelError

__all__ = ["ScriptedModel", "SimulatedModel", "connect", "record"]

TIMEOUT = 90  # seconds: enough for a laptop to load a small model, short enough for a class


def connect(
    spec: str | None = None,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    timeout: float | None = None,
) -> Model:
    """Return the model that `spec` names, such as "simulated" or "ollama:MODEL".

    With no spec, use the settings AGENTLAB_MODEL, AGENTLAB_BASE_URL and AGENTLAB_API_KEY from the
    environment or a .env file. With none of those either, use the simulated model.
    """
    if spec is None:
        # The address and the key were set for this model, so no other spec borrows them.
        settings = read_settings()
        spec = settings.get("AGENTLAB_MODEL", "simulated")
        base_url = base_url or settings.get("AGENTLAB_BASE_URL")
        api_key = api_key or settings.get("AGENTLAB_API_KEY")
    prefix, _, name = (piece.strip() for piece in str(spec).partition(":"))
    prefix = prefix.lower()
    if prefix == "simulated" and not name:
        return SimulatedModel()
    if prefix == "replay":
        return replay(name)
    if prefix not in PROVIDERS:
        # The spec is not quoted, because a key pasted into the wrong place would be shown.
        raise ModelError(
            "That is not a model spec. Use simulated, replay:NAME, or PROVIDER:MODEL "
            f"with one of these providers: {', '.join(PROVIDERS)}."
        )
    return _connect_live(prefix, name, base_url, api_key, timeout)


def _connect_live(
    prefix: str, name: str, base_url: str | None, api_key: str | None, timeout: float | None
) -> LiveModel:
    provider, settings = PROVIDERS[prefix], read_settings()
    if provider.key_setting:  # the settings that this provider's own SDK would read
        name = name or settings.get(f"{prefix.upper()}_MODEL", "")
        base_url = base_url or settings.get(f"{prefix.upper()}_BASE_URL")
        api_key = api_key or settings.get(provider.key_setting)
    if not name:
        raise ModelError(f"Name the model too, as in {prefix}:{provider.example}.")
    if provider.key_setting and not api_key and not base_url:
        raise ModelError(
            f"There is no key for {prefix}. Put the line {provider.key_setting}=your-key in a file "
            "named .env, in the lessons' folder."
        )
    base_url = (base_url or provider.base_url).strip()
    if not re.fullmatch(r"https?://([^\s/]+@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\S*)?", base_url):
        raise ModelError(f"The server's address must look like {provider.base_url}")
    api_key = (api_key or "").strip()
    if not re.fullmatch(r"[!-~]*", api_key):
        raise ModelError("The key holds a space or a character that no key has. Copy it again.")
    seconds = str(settings.get("AGENTLAB_TIMEOUT", TIMEOUT) if timeout is None else timeout)
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", seconds) or float(seconds) == 0:
        raise ModelError(f"The timeout must be a number of seconds above 0, not {seconds!r:.20}.")
    return LiveModel(prefix, name, base_url, api_key, float(seconds))
