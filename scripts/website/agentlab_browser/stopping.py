"""Make the stop button raise KeyboardInterrupt, as it does on a computer. See run/stopping.js.

A busy kernel reads no message, and shared memory needs headers that plain hosts do not send. So the
kernel makes a blob's address and keeps testing it. To say stop, the page revokes that address.
"""

import time
from typing import Any

import pyodide_js
from pyodide.code import run_js

SIGNAL = run_js("""new (class {
  channel = new BroadcastChannel("agentlab-stop");
  arm(session = this.session) {
    URL.revokeObjectURL(this.address);
    this.session = session;
    this.address = URL.createObjectURL(new Blob());
    this.tested = Date.now();
    this.channel.postMessage({ session, address: this.address });
  }
  asked() {
    this.tested = Date.now();
    const request = new XMLHttpRequest();
    request.open("GET", this.address, false);
    try {
      request.send();
      return false;
    } catch {
      this.arm();
      return true;
    }
  }
  // Python reads this now and then. 2 is SIGINT.
  get 0() { return Date.now() - this.tested > 250 && this.asked() ? 2 : 0; }
  set 0(cleared) {}
})()""")


def stop_if_asked() -> None:
    """For a wait that runs too little Python to be noticed by itself."""
    if SIGNAL.asked():
        raise KeyboardInterrupt


def sleep(seconds: float) -> None:
    """Pyodide's own sleeps in the event loop, where a KeyboardInterrupt would miss the cell."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def listen(shell: Any) -> None:
    time.sleep = sleep
    pyodide_js.setInterruptBuffer(SIGNAL)

    def before_cell(info: Any) -> None:
        SIGNAL.arm(shell.kernel.get_parent()["header"]["session"])
        ask = shell.input  # JupyterLite sets it anew for each cell

        def input(prompt: object = "") -> str:
            while True:
                started = time.monotonic()
                answer = ask(str(prompt))
                stop_if_asked()
                if isinstance(answer, str):
                    return answer
                # A browser gives up on a question after five minutes. A chatbot can take longer.
                if time.monotonic() - started < 1:
                    raise EOFError("This page cannot ask for input. Is its address https://?")

        shell.input = input

    shell.events.register("pre_run_cell", before_cell)
