"""Settings from the environment, or from a .env file in this folder or one above it."""

import io
import json
import os
import re
from pathlib import Path

from agentlab.records import ModelError

OURS = re.compile(r"(AGENTLAB|OPENAI|ANTHROPIC)_\w+", re.IGNORECASE)
NAMES = (".env", ".env.txt", ".env.rtf")  # Notepad and TextEdit add an ending unasked
MAX_BYTES = 1_000_000


def read_settings() -> dict[str, str]:
    """The environment wins over the file. A blank value counts as not set."""
    folders = [Path.cwd(), *Path.cwd().parents]
    files = (folder / name for folder in folders for name in NAMES if (folder / name).is_file())
    settings = _read_file(path) if (path := next(files, None)) else {}
    for name, value in os.environ.items():
        if OURS.fullmatch(name) and value.strip():
            settings[name] = value.strip()
    return settings


def _read_file(path: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    if path.stat().st_size > MAX_BYTES:
        raise ModelError(
            f"{path} is over 1 MB, too large to be settings. Keep only NAME=value lines."
        )
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data), errors="replace")  # PowerShell writes UTF-16
    if text.startswith("{\\rtf"):
        raise ModelError(
            f"{path} is rich text. In TextEdit choose Format > Make Plain Text, then save as .env."
        )
    # Editors curl quotes, and people paste whole commands from Windows tutorials.
    text = text.translate(str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ", "\u200b"))
    text = re.sub(r"(?im)^[ \t]*(set[ \t]+|\$env:)", "", text)
    settings = {}
    for line in parse_stream(io.StringIO(text, newline=None)):
        written = line.original.string
        named = OURS.search(written.partition("#")[0].partition("=")[0])
        if named and (line.value is None or line.key != named[0]):
            number = line.original.line + written[: named.start()].count("\n")
            # Not even the name is quoted: a slip could have run it together with a key.
            raise ModelError(f"{path}, line {number}: write it as NAME=value, closing any quote.")
        if named and line.value and line.value.strip():
            settings[named[0].upper()] = line.value.strip()
    return settings
