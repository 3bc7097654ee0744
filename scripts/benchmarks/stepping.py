"""The debugger in real JupyterLab, beside a plain ipywidgets stepper."""

import statistics
import tempfile
import time
from pathlib import Path

from agentlab import Run, debug
from lab import Lab, Notebook, chromium, jupyterlab

LONG_RUN = """
from agentlab import Agent, Reply, ToolCall, debug
from agentlab.models import ScriptedModel

def add(a: int, b: int) -> int:
    "Add two numbers."
    return a + b

def long_run(steps):
    calls = [Reply(calls=[ToolCall("add", {"a": n, "b": 1})]) for n in range(steps - 1)]
    return Agent(model=ScriptedModel(*calls, "Done."), tools=[add], max_steps=steps).run("Count.")
"""
# From the click until the new layout is known. Painting comes later, and is not counted.
TIME_CLICKS = """async (root) => {
    const slider = root.querySelector("input[type=range]");
    const next = root.querySelector("[aria-label='Next part']");
    const times = [];
    for (const share of [0, 0.25, 0.5, 0.75, 0.97]) {
        slider.value = Math.floor(share * slider.max);
        slider.dispatchEvent(new Event("input"));
        for (let i = 0; i < 120; i++) {
            await new Promise(requestAnimationFrame);
            const started = performance.now();
            next.click();
            root.getBoundingClientRect();
            times.push(performance.now() - started);
        }
    }
    return times;
}"""


# One button and one HTML widget, which lists what the model is shown at the current step.
PLAIN = """
import html, ipywidgets
run = long_run(1000)
slider = ipywidgets.IntSlider(max=999)
button, view = ipywidgets.Button(description="Forward"), ipywidgets.HTML()

def show(change):
    rows = "".join(
        f"<tr><td>{m.role}</td><td>{html.escape(m.text + ''.join(map(str, m.calls)))}</td></tr>"
        for m in run.steps[slider.value].context.messages
    )
    view.value = f"<b class='at'>{slider.value}</b><table>{rows}</table>"

slider.observe(show, "value")
button.on_click(lambda button: setattr(slider, "value", slider.value + 5))
show(None)
ipywidgets.VBox([button, view])
"""
TIME_PLAIN_CLICKS = """async (button) => {
    const view = document.querySelector(".widget-html-content");
    const times = [];
    for (let i = 0; i < 199; i++) {
        await new Promise(requestAnimationFrame);
        const started = performance.now();
        await new Promise((done) => {
            const watcher = new MutationObserver(() => { watcher.disconnect(); done(); });
            watcher.observe(view, { childList: true });
            button.click();
        });
        view.getBoundingClientRect();
        times.push(performance.now() - started);
    }
    return times;
}"""


def long_run(steps: int) -> Run:
    names = {"__name__": "benchmark"}
    exec(LONG_RUN, names)
    return names["long_run"](steps)


def spread(times: list[float]) -> dict[str, float]:
    slow = statistics.quantiles(times, n=20)[-1]
    return {"median ms": round(statistics.median(times), 1), "95th percentile ms": round(slow, 1)}


def step_times(notebook: Notebook) -> dict[str, float]:
    return spread(notebook.debugger().evaluate(TIME_CLICKS))


def run_second_cell(notebook: Notebook, old: str, new: str) -> None:
    notebook.replace(old, new)
    notebook.page.locator(".jp-Cell .jp-InputPrompt").nth(1).click()
    notebook.page.keyboard.press("Control+Enter")


def sizes(lab: Lab, steps: int) -> dict[str, float]:
    run = long_run(steps)
    run.save(saved := lab.folder / "run.json")
    notebook = lab.new(f"{LONG_RUN}\nrun = long_run({steps})", "debug(long_run(1))")
    notebook.debugger()
    started = time.perf_counter()
    run_second_cell(notebook, "debug(long_run(1))", "debug(run)")
    notebook.page.locator(".al-banner", has_text=f"{steps:,} steps").wait_for()
    opened = round(time.perf_counter() - started, 2)
    notebook.close()
    return {"saved bytes": saved.stat().st_size, "sent": len(debug(run).data), "open, s": opened}


def measure() -> dict[str, object]:
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        jupyterlab(browser, Path(home)) as lab,
    ):
        results: dict[str, object] = {f"{n} steps": sizes(lab, n) for n in (100, 1000)}
        notebook = lab.new(f"{LONG_RUN}\ndebug(long_run(1000))", "print('idle')")
        results["a step, kernel idle"] = step_times(notebook)
        hidden = notebook.page.add_style_tag(content=".al-root .al-panels { display: none }")
        results["a step, panels hidden"] = step_times(notebook)
        hidden.evaluate("(style) => style.remove()")
        run_second_cell(notebook, "print('idle')", "print('Spin', 1, flush=True)\nwhile True: pass")
        notebook.page.get_by_text("Spin 1").wait_for()
        results["a step, kernel busy"] = step_times(notebook)
        notebook.close()
        notebook = lab.new(LONG_RUN + PLAIN)
        notebook.page.locator(".at").wait_for()
        button = notebook.page.get_by_role("button", name="Forward")
        results["a step, plain ipywidgets"] = spread(button.evaluate(TIME_PLAIN_CLICKS))
        notebook.close()
    return results
