"""One conversation in the three wire formats, side by side."""

import json

from agentlab.models.live import wire_request
from agentlab.records import Context, Source
from agentlab.templates import render
from agentlab.views.html_table import table
from agentlab.views.picture import Picture, card
from agentlab.views.theme import PART_COLOURS

FORMATS = {"Chat Completions": "chat", "Responses": "openai", "Messages": "anthropic"}
CONVERSATION_KEYS = ("system", "instructions", "messages", "input")


def side_by_side(context: Context) -> Picture:
    """The conversation in each format, as the package's adapters would send it."""
    texts = {name: _conversation(context, provider) for name, provider in FORMATS.items()}
    cells = [render(__file__, "wire_formats.html", text=text) for text in texts.values()]
    columns = table(list(texts), [cells], "width:100%;table-layout:fixed")
    plain = "\n\n".join(f"{name}\n{text}" for name, text in texts.items())
    return Picture(card(columns, PART_COLOURS["model"]), plain)


def _conversation(context: Context, provider: str) -> str:
    request = wire_request(context, Source("live", "MODEL", provider))
    return json.dumps({key: request[key] for key in CONVERSATION_KEYS if key in request}, indent=1)
