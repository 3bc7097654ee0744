"""What a server sends, made fit for a model: its tools' names and schemas, and their results."""

import re
from typing import Any

from agentlab.executor import as_text

LONGEST_NAME = 64


class ServerError(Exception):
    """An MCP server reported a failure, could not be reached, or has stopped."""


def legal_names(names: list[str]) -> dict[str, str]:
    """A name of its own for each, that providers accept. One that is legal already is kept."""
    plain = {name: re.sub(r"[^A-Za-z0-9_-]", "_", name)[:LONGEST_NAME] or "tool" for name in names}
    taken = {name for name in names if plain[name] == name}
    for name in [name for name in names if name not in taken]:
        stem, number = plain[name], 1
        while plain[name] in taken:
            number += 1
            plain[name] = f"{stem[: LONGEST_NAME - len(str(number)) - 1]}_{number}"
        taken.add(plain[name])
    return plain


def read_entry(entry: Any) -> dict[str, Any]:
    """As much of a listed tool as we use. Raises a ValueError if no tool can be made of it."""
    from agentlab.tools.from_schema import GivenArguments

    if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
        raise ValueError("It has no name.")
    texts = [entry.get("description"), entry.get("title"), f"The server's tool {name}."]
    about = next(text for text in texts if isinstance(text, str) and text.strip())
    schema = {"name": legal_names([name])[name], "description": about}
    if not isinstance(parameters := entry.get("inputSchema"), dict):
        raise ValueError(f"{schema['name']} has no inputSchema.")
    checked = GivenArguments({**schema, "parameters": parameters})
    return {"name": name, "description": about, "inputSchema": checked.schema}


def read_result(result: dict[str, Any]) -> str:
    """A call's result as text. Raises a ServerError if the server marked it as a failure."""
    text = "\n".join(filter(None, map(_read_block, result["content"])))
    # A server that sends both says the same in each, and that may be a whole image in base64.
    if not text and result.get("structuredContent") is not None:
        text = as_text(result["structuredContent"])
    if result.get("isError"):
        raise ServerError(text or "The tool failed, and the server did not say why.")
    return text or "The tool ran, and returned nothing."


def _read_block(block: dict[str, Any]) -> str:
    inner = block.get("resource", block)
    if "text" in inner:
        return str(inner["text"])
    if block["type"] == "resource_link":
        return f"[link: {block['uri']}]"
    return f"[left out, because it is not text: {inner.get('mimeType', block['type'])}]"
