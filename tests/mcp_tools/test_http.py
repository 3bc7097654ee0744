"""A server at a URL that wants a token, or forgets its sessions."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from agentlab.mcp import ServerError, mcp_tools

TOKEN = {"Authorization": "Bearer Till-0123-4567"}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "till", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "pay", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "Paid."}]},
}


class Till(BaseHTTPRequestHandler):
    def do_POST(self):
        till = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        till.calls += message["method"] == "tools/call"
        if (given := self.headers["Authorization"]) != till.token:
            self.send(401, f"Unknown token: {given}")
        elif self.headers["Mcp-Session-Id"] not in (None, till.session):
            self.send(till.status, "No such session.")
        elif "id" not in message:
            self.send(202, "")
        else:
            result = RESULTS.get(message["method"])
            reply = {"result": result} if result else {"error": {"code": -32601, "message": "No."}}
            self.send(200, json.dumps(reply | {"jsonrpc": "2.0", "id": message["id"]}))

    def send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Mcp-Session-Id", self.server.session)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def till():
    with ThreadingHTTPServer(("127.0.0.1", 0), Till) as till:
        till.token, till.session, till.calls = TOKEN["Authorization"], "first", 0
        till.url = f"http://127.0.0.1:{till.server_port}/mcp"
        threading.Thread(target=till.serve_forever, args=[0.01]).start()
        yield till
        till.shutdown()


def test_without_a_token_the_error_says_how_to_give_one(till):
    with pytest.raises(ServerError, match=r"401.*sign in.*headers="), mcp_tools(till.url):
        pass


def test_a_token_is_sent_and_never_shown(till):
    with mcp_tools(till.url, headers=TOKEN) as (pay,):
        assert pay() == "Paid."
        till.token = "another"
        with pytest.raises(ServerError, match=r"401.*Unknown token: Bearer \[key\]"):
            pay()


@pytest.mark.parametrize("value", [None, "Bearer ", "Bearer hush\n", "Bearer \u201chush\u201d"])
def test_a_badly_copied_token_is_refused_and_not_quoted(till, value):
    opening = mcp_tools(till.url, headers={"Authorization": value})
    with pytest.raises(ValueError, match="headers must be like") as raised, opening:
        pass
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize("status", [404, 400])
def test_a_new_session_starts_and_the_refused_call_is_not_sent_again(till, status):
    with mcp_tools(till.url, headers=TOKEN) as (pay,):
        till.session, till.status = "second", status
        with pytest.raises(ServerError, match="ended the session"):
            pay()
        assert till.calls == 1
        token, till.token = till.token, "not ready"
        with pytest.raises(ServerError, match="Could not use"):
            pay()
        till.token = token
        assert (pay(), till.calls) == ("Paid.", 2)
