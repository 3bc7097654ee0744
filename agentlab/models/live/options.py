"""The fields that a user adds to each request, such as temperature."""

import json

from agentlab.models.find_keys import keep_secrets_in
from agentlab.models.live.wire import Json
from agentlab.records import ModelError

# What the assembler chose is all that a model is shown, and a run says which model that was.
NOT_OPTIONS = {
    "model": "Name the model in the spec.",
    "stream": "To stream, give on_text= a function.",
    "timeout": "Give connect() timeout= instead.",
    "extra_query": "Put the query in base_url, after a ?.",
    "extra_headers": "Options are fields of the request's body.",
    **dict.fromkeys(
        ("messages", "input", "system", "instructions", "tools"),
        "That comes from the agent's context.",
    ),
}


def read_options(options: object) -> Json:
    """A checked copy, so that changing the user's dict later cannot change a request."""
    try:
        copied = json.loads(json.dumps({} if options is None else options, allow_nan=False))
    except (TypeError, ValueError):
        copied = None
    if not isinstance(copied, dict):
        raise ModelError('options= takes a dict of plain JSON values, as in {"temperature": 0.7}.')
    keep_secrets_in("", copied)
    if isinstance(copied.get("extra_body"), dict):  # how the SDKs' examples add a field
        copied |= copied.pop("extra_body")
    for name, instead in NOT_OPTIONS.items():
        if name in copied:
            raise ModelError(f"{name} cannot be set in options=. {instead}")
    return copied


def merged(request: Json, options: Json) -> Json:
    """None removes a field. Dicts are merged, so that a user's field can sit beside one of ours."""
    request = dict(request)
    for name, value in options.items():
        ours = request.get(name)
        if value is None:
            request.pop(name, None)
        elif isinstance(value, dict):
            request[name] = merged(ours if isinstance(ours, dict) else {}, value)
        else:
            request[name] = value
    return request
