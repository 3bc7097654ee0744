"""The keys that this process has been given, so that no text of ours repeats one."""

import json
import os
import re
from urllib.parse import quote

SHORTEST_KEY = 8  # anything shorter is a placeholder like "ollama", and may be a word of a reply
SETTINGS = ("AGENTLAB_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_spellings: list[str] = []  # longest first


def keep_secret(key: str) -> None:
    """From now on, `without_keys` hides this key, also as JSON or an address would spell it."""
    # Placeholders such as "not-needed", "YOUR_API_KEY" and "12345678" must stay in ordinary text.
    if len(key) >= SHORTEST_KEY and not re.fullmatch(r"[a-z_-]{1,19}|[A-Z]+(_[A-Z]+)+|\d+", key):
        known = {*_spellings, key, json.dumps(key)[1:-1], quote(key, safe="")}
        _spellings[:] = sorted(known, key=len, reverse=True)


def keep_environment_secret() -> None:
    for name in SETTINGS:
        keep_secret(os.environ.get(name, "").strip())


def without_keys(text: str) -> str:
    for spelling in _spellings:
        text = text.replace(spelling, "[key]")
    return text


keep_environment_secret()
