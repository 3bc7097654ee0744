"""Lesson 10's server, where no port can be opened: the SDK's requests are answered in place."""

import warnings
from functools import cache


@cache
def serve(name: str) -> str:
    import httpx2

    from agentlab.course.lessons.l10_real_models.replay_server import respond
    from agentlab.course.real_models import real_model

    model, host = real_model(name, recorded_only=True), f"{name}.invalid"
    send = httpx2.HTTPTransport.handle_request

    def answer(transport: httpx2.HTTPTransport, request: httpx2.Request) -> httpx2.Response:
        if request.url.host != host:
            return send(transport, request)
        status, body = respond(model, request.read())
        return httpx2.Response(status, json=body)

    httpx2.HTTPTransport.handle_request = answer
    warnings.filterwarnings("ignore", "The following transport option")  # the SDK's own pool size
    return f"http://{host}/v1"
