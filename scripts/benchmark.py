"""Measure the debugger in real JupyterLab. Run it on a machine that is otherwise idle."""

import json
import statistics
import tempfile
from pathlib import Path

from agentlab import Run, debug
from lab import Notebook, chromium, jupyterlab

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
# From the click until the new layout is known. The browser paints it on another thread.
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


def long_run(steps: int) -> Run:
    names = {"__name__": "benchmark"}
    exec(LONG_RUN, names)
    return names["long_run"](steps)


def step_times(notebook: Notebook) -> dict[str, float]:
    times = notebook.debugger().evaluate(TIME_CLICKS)
    slow = statistics.quantiles(times, n=20)[-1]
    return {"median ms": round(statistics.median(times), 1), "95th percentile ms": round(slow, 1)}


def measure() -> dict[str, object]:
    results: dict[str, object] = {
        f"bytes sent for {steps} steps": len(debug(long_run(steps)).data) for steps in (100, 1000)
    }
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        jupyterlab(browser, Path(home)) as lab,
    ):
        notebook = lab.new(f"{LONG_RUN}\ndebug(long_run(1000))", "print('idle')")
        results["a step, kernel idle"] = step_times(notebook)
        notebook.replace("print('idle')", "print('Spinning', 1, flush=True)\nwhile True: pass")
        notebook.page.locator(".jp-Cell .jp-InputPrompt").nth(1).click()
        notebook.page.keyboard.press("Control+Enter")
        notebook.page.get_by_text("Spinning 1").wait_for()
        results["a step, kernel busy"] = step_times(notebook)
        notebook.close()
    return results


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
