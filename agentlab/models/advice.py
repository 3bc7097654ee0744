"""From a server's complaint to one short message that a beginner can act on."""

import re
from typing import Any

from agentlab.models.providers import PROVIDERS
from agentlab.records import Source

# The first row that matches wins: the status codes, or a pattern in the server's words.
# Words come first where servers disagree about the code.
ADVICE = [
    (
        (402,),
        r"insufficient.(quota|credit|balance|funds)|credit balance|billing.hard|spend.limit",
        "The account has no credit. Add some on the provider's billing page, or use a local model.",
    ),
    (
        (401,),
        r"(invalid|incorrect).(x-)?api.key|api.key.(not valid|invalid)",
        "The key is missing or wrong. Copy it again into {key_setting} in your .env file.",
    ),
    (
        (429,),
        r"rate.limit",
        "Too many requests for now. Wait a minute and run the cell again.",
    ),
    (
        (413,),
        r"context.(length|size|window)|prompt is too long|maximum number of tokens",
        "The context is too long for this model. Start a new agent, or show it fewer messages.",
    ),
    (
        (),
        r"tool_use_failed",
        "The server refused the model's own tool call. Your set-up is fine: ask again.",
    ),
    (
        (),
        r"not support (tool|function)|(tool|function)[ \w]{0,20} not supported|support tool use"
        r"|--jinja|enable-auto-tool-choice",
        "This model or server cannot call tools. Choose one that can, or use the text protocol.",
    ),
    (
        (),
        r"model.not.found|model\b.{0,100}(not found|not exist)|(invalid|unknown) model"
        r"|no models loaded|\bmodel: ",
        "The server has no model named {name}. {find_model}",
    ),
    ((403,), r"(?!)", "This key may not use {name}. Check its permissions with the provider."),
    ((404, 405), r"(?!)", "Nothing answers at that address. Check the model's name and base_url."),
    (range(500, 600), r"overloaded", "The server is in trouble or busy. Try again in a minute."),
]


def explain(status: int, body: Any, source: Source) -> str:
    """What to do about a failure, followed by the server's own words."""
    error = body[0] if isinstance(body, list) and body else body
    while isinstance(error, dict) and (inner := error.get("error") or error.get("detail")):
        error = inner
    details = error if isinstance(error, dict) else {"message": error}
    said = " ".join(str(details.get("message") or error).split())
    clues = f"{details.get('code')} {details.get('type')} {said[:2000]}"
    if status == 200 and isinstance(details.get("code"), int):  # an error inside a success
        status = details["code"]
    advice = "The server refused the request."
    for statuses, pattern, text in ADVICE:
        if status in statuses or re.search(pattern, clues, re.IGNORECASE):
            advice = text
            break
    pull = f"Run `ollama pull {source.name}`, or see `ollama list`."
    advice = advice.format(
        name=source.name,
        key_setting=PROVIDERS[source.provider].key_setting or "AGENTLAB_API_KEY",
        find_model=pull if source.provider == "ollama" else "Check the provider's list of models.",
    )
    # Some servers quote the ends of a wrong key around a row of stars.
    said = re.sub(r"\bsk-[\w*.-]{4,}|[\w-]*\*{3,}[\w-]*", "[key]", said[:1000])
    return f"{advice} ({source.server} said: {said[:300]})"
