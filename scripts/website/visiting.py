"""Drive the site's JupyterLite in Chromium, for its tests and its benchmark."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, BrowserContext

from lab import PANEL, Notebook

NO_OTHER_HOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def visitor(browser: Browser) -> Iterator[BrowserContext]:
    """A first visit: nothing cached and nothing stored."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(60_000)
        yield context


class Lesson(Notebook):
    cell_seconds = 60

    def __init__(self, context: BrowserContext, site: str, path: str) -> None:
        super().__init__(context.new_page())
        self.page.goto(f"{site}run/lab/index.html?path={path}")
        self.wait_for_kernel()

    def cells(self) -> list[dict]:
        return self.page.evaluate(f"{PANEL}.content.model.toJSON().cells")

    def code_cells(self) -> list[dict]:
        return [cell for cell in self.cells() if cell["cell_type"] == "code"]

    def start(self, index: int) -> None:
        start = f"""(index) => {{
            {PANEL}.content.activeCellIndex = index;
            window.running = jupyterapp.commands.execute("notebook:run-cell");
        }}"""
        self.page.evaluate(start, index)

    def finish(self) -> list[dict]:
        """The outputs of the cell that was started last, once it has ended."""
        finish = f"""async () => {{
            const limit = {self.cell_seconds * 1000};
            const late = new Promise((_, fail) => setTimeout(fail, limit, "The cell hangs."));
            await Promise.race([running, late]);
            return {PANEL}.content.activeCell.model.toJSON().outputs;
        }}"""
        return self.page.evaluate(finish)

    def run(self, index: int) -> list[dict]:
        self.start(index)
        return self.finish()

    def start_code(self, code: str) -> None:
        self._add_cell(code)
        self.start(len(self.cells()) - 1)

    def run_code(self, code: str) -> str:
        self.start_code(code)
        return text_of(self.finish())


def text_of(outputs: list[dict]) -> str:
    pieces = []
    for output in outputs:
        pieces += [output.get("text", ""), output.get("data", {}).get("text/plain", "")]
        pieces += [f"{line}\n" for line in output.get("traceback", [])]
    return re.sub(r"\x1b\[[\d;]*m", "", "".join(map("".join, pieces))).strip()
