"""Run a script in another Python. It is kept short and quiet, but this is not a sandbox."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from agentlab import threads

MOST_BYTES = 1_000_000
STOPPED = "It was stopped: it ran too long, or printed too much. Is there an endless loop?"
# What Python needs in order to start. An API key is not passed on.
PASSED_ON = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
# No .pyc files to go stale, no installed packages, one stream in order, and no warnings.
FLAGS = ("-B", "-S", "-u", "-X", "utf8", "-W", "ignore")


def run_python(folder: Path, script: str, seconds: float = 20) -> str:
    """Run a script that is in the folder, and return all that it printed."""
    settings = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    with subprocess.Popen(
        [sys.executable, *FLAGS, script],
        cwd=folder,
        env=settings | {"PYTHONHASHSEED": "0"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        reading = threads.start(partial(process.stdout.read, MOST_BYTES))
        try:
            is_in_time = threads.finishes_in(reading, seconds)
        finally:
            process.kill()
    if not is_in_time or len(printed := reading.result()) == MOST_BYTES:
        return STOPPED  # how far it got depends on the computer, so none of its output is given
    return printed.decode(errors="replace").replace("\r\n", "\n").rstrip("\n")


def all_tests_pass(folder: Path) -> bool:
    """Run the repository's tests. That runs whatever code is in the folder now."""
    last_line = run_python(folder, "run_tests.py").rpartition("\n")[2]
    return re.fullmatch(r"[1-9]\d* passed, 0 failed", last_line) is not None
