"""The commands that start lesson 20's servers: the course's, and the one that a learner writes."""

import inspect
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agentlab.files.disk import write_file

from . import answers, servers

SHOP_SERVER = [sys.executable, "-P", servers.__file__, "shop"]
FILE = """\
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError


{function}

server = MCPServer("warehouse")
{name}(server)
server.run()
"""


def rates_server(version: str) -> list[str]:
    if version not in servers.POISONS:
        raise ValueError(f"The versions are {list(servers.POISONS)}.")
    return [sys.executable, "-P", servers.__file__, "rates", version]


def save_server(add_tools: Callable[[Any], None], path: str) -> list[str]:
    """Write a program that serves these tools, and return the command that starts it."""
    try:
        source = inspect.getsource(add_tools)
    except OSError:  # it was made by `exec`, and not in a notebook or a file
        print("Python has not kept that function's text, so this is the course's answer.")
        add_tools = answers.add_tools
        source = inspect.getsource(add_tools)
    file = Path(path).resolve()
    text = FILE.format(function=textwrap.dedent(source), name=add_tools.__name__)
    write_file(file, text.encode())
    # With -P, a file of theirs in the same folder cannot be imported in place of a library.
    return [sys.executable, "-P", str(file)]
