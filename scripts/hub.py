"""Start a real hub with the shipped configuration, and use it as a learner's browser would.

python scripts/hub.py    measure the memory of one learner who runs every lesson

It needs Linux and root. The hub gets a private /etc and /home, so the accounts that it is given
never exist for the rest of the machine.
"""

import json
import os
import secrets
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import nbformat
import psutil
import requests
import websocket
from nbformat import NotebookNode

from lab import free_port

CONFIG = Path(__file__).resolve().parent.parent / "deploy" / "jupyterhub_config.py"
OUTPUTS = {"stream", "display_data", "execute_result", "error"}
PREPARE = """
mount -t tmpfs tmpfs layers && mkdir layers/upper layers/work
mount -t overlay overlay -o lowerdir=/etc,upperdir=layers/upper,workdir=layers/work /etc
mount --bind home /home
groupadd agentlab
newusers accounts.txt
openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem \
    -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1
exec "$@"
"""


class Hub:
    def __init__(self, folder: Path, names: list[str]) -> None:
        self.port = free_port()
        self.address = f"https://127.0.0.1:{self.port}"
        self.certificate, self.homes = str(folder / "cert.pem"), folder / "home"
        self.log = folder / "hub.log"
        self.passwords = {name: secrets.token_hex(8) for name in names}
        self.process: psutil.Popen

    def browser(self) -> requests.Session:
        browser = requests.Session()
        browser.trust_env, browser.verify = False, self.certificate
        return browser

    def log_in(self, browser: requests.Session, name: str, password: str) -> requests.Response:
        page = f"{self.address}/hub/login"
        browser.get(page, timeout=60)
        form = {"username": name, "password": password, "_xsrf": browser.cookies["_xsrf"]}
        return browser.post(page, form, allow_redirects=False, timeout=120)

    def megabytes(self, *words: str) -> list[float]:
        """The resident memory of each process with one of these words in its command."""
        return [
            process.memory_info().rss / 1e6
            for process in self.process.children(recursive=True)
            if process.status() != psutil.STATUS_ZOMBIE
            and any(Path(word).name in words for word in process.cmdline())
        ]


class Learner:
    """Logs in, and waits until their server has started."""

    def __init__(self, hub: Hub, name: str) -> None:
        self.hub, self.browser = hub, hub.browser()
        self.address = f"{hub.address}/user/{name}"
        hub.log_in(self.browser, name, hub.passwords[name]).raise_for_status()
        self.browser.get(f"{hub.address}/hub/spawn", timeout=60).raise_for_status()
        for _ in range(300):
            page = self.browser.get(f"{hub.address}/hub/spawn-pending/{name}", timeout=120)
            page.raise_for_status()
            if page.url.startswith(self.address):
                self.first_page = page.url
                return
            time.sleep(1)
        raise TimeoutError(f"The server of {name} did not start.")

    def api(self, method: str, path: str, /, **body: Any) -> Any:
        token = self.browser.cookies.get("_xsrf", path=self.address[len(self.hub.address) :] + "/")
        response = self.browser.request(
            method,
            f"{self.address}/api/{path}",
            json=body or None,
            headers={"X-XSRFToken": token},
            timeout=120,
        )
        response.raise_for_status()
        return response.json()

    def read(self, path: str) -> NotebookNode:
        return nbformat.from_dict(self.api("GET", f"contents/{path}")["content"])

    def start_kernel(self, path: str) -> str:
        return self.api("POST", "sessions", path=path, type="notebook", kernel={})["kernel"]["id"]

    def connect(self, kernel: str) -> closing[websocket.WebSocket]:
        channels = f"{self.address}/api/kernels/{kernel}/channels"
        request = self.browser.prepare_request(requests.Request("GET", channels))
        connection = websocket.create_connection(
            channels.replace("https:", "wss:"),
            cookie=request.headers["Cookie"],
            sslopt={"ca_certs": self.hub.certificate},
            skip_utf8_validation=True,
            timeout=300,
        )
        return closing(connection)

    def run_and_save(self, path: str, notebook: NotebookNode) -> None:
        """Run every cell, and leave the kernel running, as closing a tab does."""
        with self.connect(self.start_kernel(path)) as connection:
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            for count, cell in enumerate(code, start=1):
                cell.outputs, cell.execution_count = execute(connection, cell.source), count
                for output in cell.outputs:
                    if output.output_type == "error":
                        raise RuntimeError(f"{path}: {output.ename}: {output.evalue}")
        self.api("PUT", f"contents/{path}", type="notebook", content=notebook)


def execute(connection: websocket.WebSocket, code: str) -> list[NotebookNode]:
    header = {"msg_id": secrets.token_hex(8), "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
    connection.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
    outputs = []
    while True:
        frame = connection.recv()
        if isinstance(frame, bytes):  # a widget's binary data
            continue
        message = json.loads(frame)
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        if message["msg_type"] in OUTPUTS:
            outputs.append(nbformat.v4.output_from_msg(message))
        elif message["content"].get("execution_state") == "idle":
            return outputs


@contextmanager
def running_hub(folder: Path, groups: dict[str, str]) -> Iterator[Hub]:
    """`groups` maps the name of each account to its group."""
    hub = Hub(folder, list(groups))
    hub.homes.mkdir()
    (folder / "layers").mkdir()
    accounts = "".join(
        f"{name}:{hub.passwords[name]}::{group}::/home/{name}:/bin/bash\n"
        for name, group in groups.items()
    )
    (folder / "accounts.txt").write_text(accounts, encoding="utf-8")
    # Every process in the namespace ends when `unshare` does.
    command = ["unshare", "--mount", "--pid", "--mount-proc", "--fork", "--kill-child"]
    command += ["sh", "-ec", PREPARE, "sh", sys.executable, "-m", "jupyterhub", "-f", CONFIG]
    command += [f"--port={hub.port}", "--ssl-key=key.pem", "--ssl-cert=cert.pem"]
    command += [f"--JupyterHub.hub_port={free_port()}"]
    command += [f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}"]
    with hub.log.open("wb") as output:
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        hub.process = psutil.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while b"JupyterHub is now running" not in hub.log.read_bytes():
            if hub.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The hub did not start.")
            time.sleep(0.2)
        yield hub
    except Exception:
        print(hub.log.read_text(encoding="utf-8")[-5000:], file=sys.stderr)
        raise
    finally:
        if hub.process.poll() is None:
            hub.process.kill()
        hub.process.wait()


def measure(hub: Hub, name: str) -> None:
    learner = Learner(hub, name)
    for lesson in sorted((hub.homes / name).glob("my-agentlab/solutions/[0-9]*.ipynb")):
        path = f"my-agentlab/solutions/{lesson.name}"
        before = sum(hub.megabytes("ipykernel_launcher"))
        learner.run_and_save(path, learner.read(path))
        print(f"{sum(hub.megabytes('ipykernel_launcher')) - before:6.0f} MB  {lesson.stem}")
    for label, words in {
        "all those kernels": ["ipykernel_launcher"],
        "the learner's server": ["jupyterhub-singleuser"],
        "the hub and its proxy": ["jupyterhub", "configurable-http-proxy"],
    }.items():
        print(f"{sum(hub.megabytes(*words)):6.0f} MB  {label}")
    files = (path for path in (hub.homes / name).rglob("*") if path.is_file())
    print(f"{sum(path.stat().st_size for path in files) / 1e6:6.0f} MB  on disk, at home")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_hub(Path(scratch), {"learner": "agentlab"}) as started,
    ):
        measure(started, "learner")
