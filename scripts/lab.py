"""Drive real JupyterLab in Chromium, for the browser tests and the screenshots."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Error, Locator, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
EXTENSION = Path(__file__).resolve().parent.parent / "agentlab/cli/labextension"
PANEL = "jupyterapp.shell.currentWidget"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Lab:
    def __init__(self, browser: Browser, folder: Path, address: str, token: str) -> None:
        self.browser, self.folder, self.address, self.token = browser, folder, address, token

    def open(
        self, name: str | None = None, height: int = 900, scale: float = 1, zoom: float = 1
    ) -> "Notebook":
        """Open a notebook in a fresh workspace. With no name, go where `agentlab start` leads."""
        size = {"width": round(1280 / zoom), "height": round(height / zoom)}
        page = self.browser.new_page(viewport=size, device_scale_factor=scale * zoom)
        page.set_default_timeout(60_000)
        place = f"/lab/workspaces/{secrets.token_hex(4)}/tree/{name}" if name else "/"
        notebook = Notebook(page)
        page.goto(f"{self.address}{place}?token={self.token}")
        notebook.wait_for_kernel()
        return notebook

    def new(self, *cells: str, **options: Any) -> "Notebook":
        """Make a notebook of these code cells, open it and run it."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        code = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=code, metadata=kernel), self.folder / name)
        notebook = self.open(name, **options)
        notebook.name = name
        notebook.run_all()
        return notebook


class Notebook:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.name = ""  # its file, if `Lab.new` made it
        self.errors: list[str] = []
        page.on("pageerror", self._note)

    def _note(self, error: Error) -> None:
        # anywidget says this on a busy computer. Our widgets recover: see late.js.
        if error.message != "[anywidget] Failed to initialize model.":
            self.errors.append(str(error.stack))

    def wait_for_kernel(self) -> None:
        kernel = f"window.{PANEL}?.sessionContext?.session?.kernel".replace(".shell", "?.shell")
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(f"async () => {{ await jupyterapp.restored; await {kernel}.info; }}")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name: str, **arguments: Any) -> None:
        run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(run, [name, arguments])

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")

    def run_cell(self, code: str) -> Locator:
        """Add a cell at the end, run it, and return its output, which may not be drawn yet."""
        cell = self._add_cell(code)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea-output")

    def start_cell(self, code: str) -> Locator:
        """Add a cell at the end, and return it while it is still running."""
        cell = self._add_cell(code)
        self.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell'); }")
        return cell

    def _add_cell(self, code: str) -> Locator:
        add = f"""(source) => {{
            const notebook = {PANEL}.content;
            notebook.model.sharedModel.addCell({{ cell_type: "code", source }});
            return notebook.activeCellIndex = notebook.widgets.length - 1;
        }}"""
        return self.page.locator(".jp-Cell").nth(self.page.evaluate(add, code))

    def kernel(self, method: str) -> None:
        """Do what the Kernel menu does: "interrupt", "restart" or "shutdown"."""
        context = f"{PANEL}.sessionContext"
        owner = context if method == "shutdown" else f"{context}.session.kernel"
        self.page.evaluate(f"async () => {{ await {owner}.{method}(); }}")

    def replace(self, old: str, new: str) -> None:
        """Edit the first code cell that holds `old`."""
        edit = f"""([old, text]) => {{
            const cell = {PANEL}.content.widgets.map((each) => each.model.sharedModel)
                .find((each) => each.cell_type === "code" && each.source.includes(old));
            cell.source = cell.source.replace(old, () => text);
        }}"""
        self.page.evaluate(edit, [old, new])

    def theme(self, name: str) -> None:
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def debugger(self, number: int = 0) -> Locator:
        found = self.page.locator(".al-root").nth(number)
        found.scroll_into_view_if_needed()
        return found

    def close(self) -> None:
        self.page.evaluate(f"async () => {{ await {PANEL}.sessionContext.shutdown(); }}")
        self.page.close()


@contextmanager
def jupyterlab(browser: Browser, home: Path) -> Iterator[Lab]:
    """Run `agentlab start` with its settings and its work folder inside `home`."""
    settings = home / "settings" / "@jupyterlab"
    for plugin, text in {
        "apputils-extension/notification": '{"fetchNews": "false"}',
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # keep every cell in the page
    }.items():
        (settings / plugin).parent.mkdir(parents=True, exist_ok=True)
        (settings / f"{plugin}.jupyterlab-settings").write_text(text)
    # This clone's own, whichever was installed.
    shutil.copytree(EXTENSION, home / "data/labextensions/agentlab", dirs_exist_ok=True)
    environment = os.environ | {
        "AGENTLAB_MODEL": "simulated",
        "AGENTLAB_STRICT": "",
        "JUPYTERLAB_SETTINGS_DIR": str(settings.parent),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
    }
    port, token = free_port(), secrets.token_hex(16)
    lab = Lab(browser, home / "course", f"http://127.0.0.1:{port}", token)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += [f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"]
    options += ["--LabApp.extension_manager=readonly"]  # the usual one looks things up online
    start = [sys.executable, "-m", "agentlab", "start", str(lab.folder), *options]
    log = home / "jupyter.log"
    with log.open("w") as output:
        server = subprocess.Popen(start, env=environment, stdout=output, stderr=output)
    try:
        for _ in range(300):
            try:
                urllib.request.urlopen(f"{lab.address}/api", timeout=5).close()
                break
            except OSError:
                time.sleep(0.2)
        else:
            raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8')}")
        yield lab
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()
