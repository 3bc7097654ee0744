"""What was chosen in the form, and which key may go with it. A key belongs to one address."""

import re
from dataclasses import dataclass, field

from agentlab.models import connect
from agentlab.models.find_keys import keep_secrets_in
from agentlab.models.live.connection import NO_KEY
from agentlab.models.live.setup import read_timeout
from agentlab.models.providers import PROVIDERS
from agentlab.models.settings import read_settings
from agentlab.records import Model, ModelError

Settings = dict[str, str]
MODEL, ADDRESS, KEY = "AGENTLAB_MODEL", "AGENTLAB_BASE_URL", "AGENTLAB_API_KEY"
TIMEOUT = "AGENTLAB_TIMEOUT"
HIDDEN = "\u2026"


@dataclass(frozen=True)
class Choice:
    provider: str
    name: str = ""
    address: str = field(default="", repr=False)  # it can hold a password
    key: str = field(default="", repr=False)
    timeout: str | None = None  # blank means the usual one, and None whichever is saved

    @property
    def spec(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider

    def connect(self) -> Model:
        # Given no key, connect() would borrow the provider's saved one for this address.
        seconds = None if self.timeout is None else read_timeout(self.timeout, "the Timeout field")
        key = self.key or NO_KEY
        return connect(self.spec, base_url=self.address, api_key=key, timeout=seconds)


def read_fields(
    provider: str, name: str = "", address: str = "", key: str = "", timeout: str | None = None
) -> Choice:
    """An empty key field means the key that is saved for this very address, if there is one."""
    if provider not in PROVIDERS:
        return Choice(provider)
    settings = read_settings()
    address, key = _tidy(address), key.strip().strip("\"'")
    keep_secrets_in("", {"api_key": key, "base_url": address})
    known = [home(provider, settings), _tidy(settings.get(ADDRESS, ""))]
    address = next((each for each in reversed(known) if shown(each) == address), address)
    if not address or HIDDEN in address:
        raise ModelError(f"Type the server's whole address, such as {PROVIDERS[provider].base_url}")
    key = key or saved_keys(provider, settings).get(address, "")
    if not key and PROVIDERS[provider].key_setting and address == PROVIDERS[provider].base_url:
        raise ModelError("This provider needs a key. Paste yours into the Key field.")
    return Choice(provider, name.strip(), address, key, timeout and timeout.strip())


def in_use(settings: Settings) -> Choice:
    """What connect() makes of these settings."""
    provider, _, name = (piece.strip() for piece in settings.get(MODEL, "simulated").partition(":"))
    if (provider := provider.lower()) not in PROVIDERS:
        return Choice(provider, name)
    address = _tidy(settings.get(ADDRESS, "")) or home(provider, settings)
    own_key_only = PROVIDERS[provider].has_free_tier and ADDRESS not in settings
    key = settings.get(PROVIDERS[provider].key_setting, "")
    key = key if own_key_only else settings.get(KEY, key)
    return Choice(provider, name, address, "" if key == NO_KEY else key)


def home(provider: str, settings: Settings) -> str:
    """Where a provider's requests go, with its own key, if no other address is given."""
    return _tidy(settings.get(f"{provider.upper()}_BASE_URL") or PROVIDERS[provider].base_url)


def saved_keys(provider: str, settings: Settings) -> dict[str, str]:
    """The keys that this provider may use, by the address that each was saved for."""
    keys = {home(provider, settings): settings.get(PROVIDERS[provider].key_setting, "")}
    now = in_use(settings)
    if now.provider == provider:
        keys = {address: key for address, key in keys.items() if key != now.key}
        keys[now.address] = now.key
    elif KEY in settings:  # it outlasts a switch to the relay or the simulated model
        keys[now.address or _tidy(settings.get(ADDRESS, ""))] = settings[KEY]
    return {address: key for address, key in keys.items() if address and key not in ("", NO_KEY)}


def shown(address: str) -> str:
    """The address without the two parts that can hold a secret: its login and its query."""
    return re.sub(r"(?<=//).*(?=@)|(?<=\?).*", HIDDEN, address)


def _tidy(address: str) -> str:
    return address.strip().rstrip("/")
