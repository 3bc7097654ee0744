"""The SDK's client, on an event loop in a thread of its own, so that any code can call it."""

import atexit
import logging
import math
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager
from typing import Any

import anyio
import httpx2
from anyio.abc import TaskStatus
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError
from pydantic import ValidationError

from agentlab.keys import keep_secret, without_keys
from agentlab.mcp.reading import ServerError, read_entry
from agentlab.models.live.address import Address
from agentlab.tools.calling import too_slow
from agentlab.transcript import clip

MOST_PAGES = 1000
Entries = dict[str, dict[str, Any]]  # by the server's own name for each tool

# Or each stray line from a server would print a traceback. Whoever sets up logging still sees them.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, place: list[str] | Address, timeout: float, env: dict[str, str]) -> None:
        self.place, self.timeout, self.env = place, timeout, env
        self.left_out: list[str] = []  # why, for each listed tool that cannot be used
        self.is_open = False
        for name, value in env.items():
            if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper()):
                keep_secret(value)

    @contextmanager
    def opened(self) -> Iterator[Entries]:
        with ExitStack() as stack:
            atexit.register(stack.close)  # for a block that is never left
            stack.callback(atexit.unregister, stack.close)
            self.log: Any = stack.enter_context(tempfile.TemporaryFile("a+b"))  # for its stderr
            self.portal = stack.enter_context(start_blocking_portal())
            try:
                holding, entries = self.portal.start_task(self._hold)
            except Exception as error:
                raise ServerError(self._why_no_start(error)) from None
            stack.callback(holding.cancel)  # and then the portal waits for the server to end
            stack.callback(setattr, self, "is_open", False)
            self.is_open = True
            yield entries

    def call(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if not self.is_open:
            raise ServerError(
                "This tool's `with mcp_tools(...)` block has ended, so its server is closed. "
                "Run and resume the agent inside the block."
            )
        try:
            result = self.portal.call(self.client.call_tool, name, arguments, self.timeout)
        except RequestTimeoutError:
            raise too_slow(self.timeout) from None
        except (MCPError, ValidationError) as error:
            raise ServerError(self._explain(error)) from None
        return dict(result.model_dump(by_alias=True, mode="json", exclude_none=True))

    async def _hold(self, *, task_status: TaskStatus[Entries]) -> None:
        """The SDK must be entered and left by one task. This one waits until it is cancelled."""
        with anyio.fail_after(self.timeout) as scope:
            async with AsyncExitStack() as stack:
                transport = await self._transport(stack)
                client = Client(transport, middleware=[self._sift], validate_tool_results=False)
                self.client = await stack.enter_async_context(client)
                entries = await self._list()
                scope.deadline = math.inf
                task_status.started(entries)
                await anyio.sleep_forever()

    async def _transport(self, stack: AsyncExitStack) -> Any:
        if isinstance(self.place, list):
            program, *words = self.place
            command = StdioServerParameters(command=program, args=words, env=self.env)
            return stdio_client(command, self.log)
        # A client that is given its transport takes no proxy from the environment.
        direct = httpx2.AsyncHTTPTransport() if self.place.is_this_computer else None
        http = await stack.enter_async_context(httpx2.AsyncClient(transport=direct, timeout=None))
        url = self.place.written
        return streamable_http_client(
            url, http_client=http, max_sse_event_size=None, keep_open_on_network_error=True
        )

    async def _list(self) -> Entries:
        entries: Entries = {}
        cursor, asked = None, set[str | None]()
        while cursor not in asked:  # the last page's cursor is None, as the first was
            if len(asked) == MOST_PAGES:
                raise ServerError(f"Its list of tools had not ended after {MOST_PAGES:,} pages.")
            asked.add(cursor)
            page = await self.client.list_tools(cursor=cursor)
            for tool in page.tools:
                entries.setdefault(tool.name, tool.model_dump(by_alias=True))
            cursor = page.next_cursor
        return entries

    async def _sift(self, message: Any, send: Any) -> Any:
        """For one bad tool, the SDK would refuse the whole page."""
        result = await send(message)
        if message.method == "tools/list" and isinstance(listed := result.get("tools"), list):
            result["tools"] = []
            for entry in listed:
                try:
                    result["tools"].append(read_entry(entry))
                except ValueError as error:
                    self.left_out.append(str(error))
        return result

    def _why_no_start(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError):
            why = f"It was not ready in {self.timeout:g} seconds. If it is slow, raise `timeout`."
            why += self._last_words()
        elif isinstance(error, OSError) and isinstance(self.place, list):
            why = f"{error.strerror}. Is it installed? Is each word an item of its own in the list?"
        else:
            why = self._explain(error)
        name = self.place.server if isinstance(self.place, Address) else self.place[0]
        return f"Could not use the MCP server {without_keys(name)}. {why}"

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, ConnectionClosedError):
            cause = f" {clip(str(error.__cause__))}" if error.__cause__ else ""
            return f"The server has stopped, or cannot be reached.{cause}{self._last_words()}"
        if isinstance(error, ValidationError):
            return "The server's reply is not in MCP's format."
        return without_keys(str(error))

    def _last_words(self) -> str:
        """The end of the server's stderr, where a crash or a missing setting is explained."""
        if self.log.closed:
            return ""
        self.log.seek(max(0, os.fstat(self.log.fileno()).st_size - 10_000))
        lines = without_keys(self.log.read().decode(errors="replace")).strip().splitlines()
        words = "\n".join(lines[-8:])[-800:]
        return f" It last wrote:\n{words}" if words else ""
