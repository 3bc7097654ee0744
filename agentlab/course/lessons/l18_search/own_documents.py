"""A folder of the learner's own text files, as one text in the handbook's form."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from agentlab.files.disk import decode

from .plain_error import PlainError

ENDINGS = (".txt", ".md")
MOST_BYTES = 1_000_000
MOST_HEADING = 80  # every piece repeats its heading


def read_folder(folder: str | Path) -> str:
    """Every .txt and .md file in the folder and below it, up to 1 MB in all.

    Blank lines separate the blocks, and each heading starts with its file's name.
    """
    root = Path(str(folder).strip().strip('"')).expanduser()  # Windows copies a path with quotes
    if root.is_file():
        raise PlainError(f"{root} is a file. Give the folder that holds it.")
    if not str(folder).strip() or not root.is_dir():
        raise PlainError(f'There is no folder "{folder}". This notebook runs in {Path.cwd()}.')
    blocks, size = [], 0
    try:
        for path in _text_files(root):
            if (size := size + path.stat().st_size) > MOST_BYTES:
                raise PlainError(
                    f"The text files in {root} come to more than 1 MB, which is the limit. "
                    "Copy a few of them to a new folder."
                )
            blocks += _blocks(path.relative_to(root).as_posix(), _read(path))
    except OSError as error:
        raise PlainError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if all(block.startswith("#") for block in blocks):
        raise PlainError(
            f"There is no text to search in {root}. Only .txt and .md files are read, "
            "so save a Word or PDF file as plain text first."
        )
    return "\n\n".join(blocks)


def _text_files(root: Path) -> Iterator[Path]:
    """Hidden ones are left out: Jupyter's checkpoints would put every piece in twice."""
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            is_hidden = path.name.startswith((".", "~$"))
            if path.suffix.lower() in ENDINGS and not is_hidden and path.is_file():
                yield path


def _read(path: Path) -> str:
    data = path.read_bytes()
    try:
        text = decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise PlainError(f"{path} is not Unicode text. Open it, and save it again as UTF-8.")
    return unicodedata.normalize("NFC", text)


def _blocks(name: str, text: str) -> list[str]:
    lines, in_code = [f"# {name}", ""], False
    for line in (" ".join(line.split()) for line in text.splitlines()):
        in_code ^= line.startswith("```")
        if not in_code and (heading := re.match(r"#{1,6} (.+)", line)):
            lines += ["", f"# {name}, {heading[1][:MOST_HEADING]}", ""]
        else:  # the space keeps a #tag, or a comment in code, from passing for a heading
            lines.append(f" {line}" if line.startswith("#") else line)
    return re.split(r"\n{2,}", "\n".join(lines).strip())
