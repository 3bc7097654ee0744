"""Take the picture in docs/debugger.md, in real JupyterLab."""

import tempfile
from pathlib import Path

from lab import chromium, jupyterlab

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "debugger.png"
CELL = """
from agentlab import Agent, connect, debug
from agentlab.course.shop import INSTRUCTIONS, get_order_status, get_refund_policy

tools = [get_order_status, get_refund_policy]
agent = Agent(model=connect(), instructions=INSTRUCTIONS, tools=tools)
debug(agent.run("Can I return order A101?"))
"""

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        jupyterlab(browser, Path(home)) as lab,
    ):
        debugger = lab.new(CELL.strip(), height=1100, scale=1.5).debugger()
        for _ in range(11):
            debugger.get_by_role("button", name="Next part").click()
        debugger.screenshot(path=PICTURE)
