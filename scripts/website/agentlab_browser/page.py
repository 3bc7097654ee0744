"""Ask the page for what a kernel cannot do itself. See run/answering.js.

A busy kernel reads no message, but it can wait for a request. JupyterLite's service worker passes
a request for this path on to the page, and sends back the page's answer. `input` works so too.
"""

import json
from typing import Any

import js
import pyodide_js
from pyodide.ffi import JsException

from agentlab.records import ModelError

PATH = "../api/stdin/agentlab"
NO_ANSWER = (
    "This page cannot keep a key or call a model. Check that its address begins with https://, "
    "and reload it."
)
_has_answered = False


def is_listening() -> bool:
    """With no service worker, a question goes to the site's host. So the first holds nothing."""
    global _has_answered
    if not _has_answered and js.self.name.startswith("agentlab-"):
        _has_answered = "answer" in _post("hello", {})
    return _has_answered


def ask(question: str, **details: Any) -> Any:
    response = _post(question, details) if is_listening() else {}
    if "answer" not in response:
        raise ModelError(f"{NO_ANSWER} {response.get('error', '')}".strip())
    return response["answer"]


def _post(question: str, details: dict[str, Any]) -> dict[str, Any]:
    message = {"browsingContextId": js.self.name, "question": question, "details": details}
    request = js.XMLHttpRequest.new()
    request.open("POST", js.URL.new(PATH, pyodide_js.lockfileBaseUrl).href, False)
    try:
        request.send(json.dumps(message))
        return json.loads(request.responseText)
    except (JsException, ValueError):
        return {}
