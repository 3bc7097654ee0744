"""The SDKs' requests, made by the page with `fetch`. See run/fetching.js.

The kernel asks for news several times a second, so Stop, the timeout and streams all work.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from agentlab_browser import page
from agentlab_browser.unreachable import explain, local_server, permission_for
from agentlab_browser.waiting import Leave, tick

from agentlab.models.live.setup import Setup
from agentlab.records import ModelError

# A browser first asks the server whether it takes each header. Gemini and Ollama refuse some that
# the SDKs add, so only those that a request needs are sent.
EVERYWHERE = ("authorization", "content-type")
FOR_SOME = ("api-key", "x-api-key", "anthropic-version", "anthropic-beta")
ANTHROPIC_CONSENT = {"anthropic-dangerous-direct-browser-access": "true"}
UNDONE = ("content-encoding", "content-length")  # the browser has unpacked the body
TICKETS = count()


def choose_transport(http: Any, setup: Setup) -> Any:
    """`http` is the SDK's HTTP library, which is downloaded only with the SDK."""

    class Body(http.SyncByteStream):
        def __init__(self, news: Iterator[dict[str, Any]]) -> None:
            self.news = news

        def __iter__(self) -> Iterator[bytes]:
            return (item["text"].encode() for item in self.news)

    class Transport(http.BaseTransport):
        ticket: int | None = None

        def handle_request(self, request: Any) -> Any:
            self.close()
            self.ticket = next(TICKETS)
            news = _exchange(self.ticket, request, setup)
            head = next(news)
            headers = [(name, value) for name, value in head["headers"] if name not in UNDONE]
            return http.Response(head["status"], headers=headers, stream=Body(news))

        def close(self) -> None:
            if self.ticket is not None:
                page.ask("hang_up", ticket=self.ticket)

    return Transport()


def _exchange(ticket: int, request: Any, setup: Setup) -> Iterator[dict[str, Any]]:
    """The response's status and headers, and then each piece of its text."""
    described = {
        "url": str(request.url.copy_with(userinfo=b"")),  # a login is in a header by now
        "method": request.method,
        "headers": _headers(request, setup),
        "body": request.read().decode() or None,
        "permission": permission_for(setup),
    }
    try:
        tick()
        page.ask("send", ticket=ticket, request=described)
        while True:
            news = page.ask("news", ticket=ticket)
            for item in news:
                if "failure" in item:
                    raise ModelError(explain(setup, **item["failure"]))
                if "end" in item:
                    return
                yield item
            tick()
    except ModelError as error:
        # Never retried: the host may have done the work, and only kept its reply from this page.
        raise Leave(error) from None


def _headers(request: Any, setup: Setup) -> dict[str, str]:
    allowed = EVERYWHERE if local_server(setup) == "ollama" else EVERYWHERE + FOR_SOME
    headers = {name: request.headers[name] for name in allowed if name in request.headers}
    return headers | (ANTHROPIC_CONSENT if "anthropic-version" in headers else {})
