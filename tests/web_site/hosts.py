"""Stand-ins for the models' hosts. Each lets a page in only as its real one is said to.

Chromium is told that their names are on this computer, and that no other name exists.
"""

import base64
import hashlib
import json
import secrets
import select
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from models.bodies import body
from models.events import events
from website.serving import SUB_PATH, Host

ORIGIN = "https://course.test"
SITE = ORIGIN + SUB_PATH
KEY = "made-up-4f9c2b7e81d3a6059e7c"  # not shaped like a key, so that no guess can hide it
PLAIN = {"authorization", "content-type"}
CONSENT = "anthropic-dangerous-direct-browser-access"
# The path of each one's API, and the headers that its preflight allows.
HOSTED = {
    "openrouter.ai": ("/api/v1/", PLAIN),
    "api.groq.com": ("/openai/v1/", PLAIN),
    "generativelanguage.googleapis.com": ("/v1beta/openai/", PLAIN),
    "api.openai.com": ("/v1/", PLAIN),
    "api.anthropic.com": ("/v1/", PLAIN | {"x-api-key", "anthropic-version", CONSENT}),
}
LOCAL = {f"{name}:{port}": port for name in ("localhost", "127.0.0.1") for port in (11434, 1234)}
FORMATS = {"completions": "chat", "responses": "responses", "messages": "messages"}


class Hosts:
    def __init__(self):
        self.challenges = {}  # by the code that was given for each
        self.lets_in = set()  # the ports of the local servers that are set to allow the site
        self.asked = []  # (host, request), for each reply that a model wrote
        self.refusals = []  # (status, body) to give first
        self.is_waiting, self.hung_up = threading.Event(), threading.Event()


class Handler(BaseHTTPRequestHandler):
    def __init__(self, hosts, *arguments):
        self.hosts = hosts
        super().__init__(*arguments)

    def log_message(self, *arguments):
        pass

    @property
    def host(self):
        return self.headers["host"]

    def allows_the_page(self):
        if self.host in LOCAL:
            return LOCAL[self.host] in self.hosts.lets_in
        if self.host == "api.anthropic.com" and self.command != "OPTIONS":
            return self.headers[CONSENT] == "true"
        return True

    def begin(self, status, kind="application/json", **more):
        self.send_response(status)
        if self.allows_the_page():
            self.send_header("Access-Control-Allow-Origin", ORIGIN)
        for name, value in {"Content_Type": kind, **more}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def reply(self, status, value):
        self.begin(status)
        self.wfile.write(json.dumps(value).encode())

    def do_OPTIONS(self):
        allowed = HOSTED[self.host][1] if self.host in HOSTED else PLAIN
        wanted = set(
            filter(None, self.headers.get("access-control-request-headers", "").split(","))
        )
        if wanted <= allowed and self.allows_the_page():
            self.begin(
                204, Access_Control_Allow_Headers=",".join(allowed), Access_Control_Max_Age=0
            )
        else:
            self.begin(403)

    def do_HEAD(self):
        self.begin(404)

    def do_GET(self):
        parts = urlsplit(self.path)
        if (self.host, parts.path) == ("openrouter.ai", "/auth"):
            self.ask_for_consent(**dict(parse_qsl(parts.query)))
        elif parts.path == "/api/ps":
            self.reply(200, {"models": [{"name": "tiny", "context_length": 32_000}]})
        elif parts.path.endswith("/models"):
            self.reply(200, {"data": [{"id": "tiny"}]})
        else:
            self.reply(404, {"error": "not found"})

    def ask_for_consent(self, callback_url, code_challenge, code_challenge_method):
        assert code_challenge_method == "S256"
        code = secrets.token_hex(8)
        self.hosts.challenges[code] = code_challenge
        self.begin(200, "text/html", Cross_Origin_Opener_Policy="same-origin")
        back = escape(callback_url)
        page = f'<h1>A stand-in</h1><a href="{back}?code={code}">Authorize</a> '
        self.wfile.write(f'{page}<a href="{back}">Deny</a>'.encode())

    def give_key(self, code, code_verifier, code_challenge_method):
        digest = base64.urlsafe_b64encode(hashlib.sha256(code_verifier.encode()).digest())
        if self.hosts.challenges.pop(code, None) == digest.decode().rstrip("="):
            return self.reply(200, {"key": KEY})
        self.reply(403, {"error": {"message": "Invalid code or code_verifier"}})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if (self.host, self.path) == ("openrouter.ai", "/api/v1/auth/keys"):
            return self.give_key(**request)
        given = self.headers["x-api-key"] or self.headers["authorization"].removeprefix("Bearer ")
        if self.host in HOSTED and given != KEY:
            return self.reply(401, {"error": {"message": f"Invalid API key: {given}"}})
        if not self.path.startswith(HOSTED.get(self.host, ["/v1/"])[0]):
            return self.reply(404, {"error": "not found"})
        if self.hosts.refusals:
            return self.reply(*self.hosts.refusals.pop(0))
        self.hosts.asked.append((self.host, request))
        api = FORMATS[self.path.rpartition("/")[2]]
        if request["model"] == "silent":
            return self.wait_for_hang_up()
        if not request.get("stream"):
            return self.reply(200, answer(api, request))
        self.begin(200, "text/event-stream")
        for number, event in enumerate(events(api, answer(api, request))):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode())
            if request["model"] == "halting" and number == 1:
                return self.wait_for_hang_up()

    def wait_for_hang_up(self):
        self.hosts.hung_up.clear()
        self.hosts.is_waiting.set()
        if select.select([self.connection], [], [], 120)[0]:
            self.hosts.hung_up.set()


def answer(api, request):
    """Ask for the tide at Tromsø if there is a tool for that, and then repeat the result."""
    last = json.dumps((request.get("messages") or request["input"])[-1], ensure_ascii=False)
    if "High tide" in last:
        return body(api, "I looked it up. " + last[last.index("High tide") :].split('"')[0])
    if "get_tide" in json.dumps(request.get("tools")):
        return body(api, calls=[("call_1", "get_tide", {"port": "Tromsø"})])
    if "Use get_order_status" in last:  # the form's test
        return body(api, calls=[("call_1", "get_order_status", {"order_id": "A102"})])
    return body(api, "Good day to you.")


@contextmanager
def listening(handler, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def small_internet(hosts, site_folder, scratch):
    """Yield Chromium's flags. The site is a public HTTPS one there, as a published site is."""
    key, certificate = scratch / "key.pem", scratch / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ExitStack() as stack:
        site = stack.enter_context(listening(partial(Host, directory=site_folder), tls))
        hosted = stack.enter_context(listening(partial(Handler, hosts), tls))
        local = stack.enter_context(listening(partial(Handler, hosts)))
        names = {"course.test": site} | dict.fromkeys(HOSTED, hosted) | dict.fromkeys(LOCAL, local)
        rules = [f"MAP {name} {address}" for name, address in names.items()]
        yield [
            f"--host-resolver-rules={', '.join(rules)}, MAP * ~NOTFOUND",
            f"--ip-address-space-overrides={site}=public,{hosted}=public",
            "--ignore-certificate-errors",
            "--no-proxy-server",
        ]
