"""Throwaway copies of the sample repository, and text files that are alike on every system."""

import atexit
import shutil
import tempfile
from pathlib import Path

from agentlab.files.disk import write_file

from .bugs import Bug

# Each name there has ".txt" added, so that no tool takes the sample for code of ours.
SAMPLE = Path(__file__).with_name("sample")


def read_text(file: Path) -> str:
    """The text of a file, as UTF-8."""
    return file.read_text(encoding="utf-8", errors="replace")


def write_text(file: Path, text: str) -> None:
    """Replace the text of a file, with the same bytes on every system."""
    write_file(file, text.encode())


def snapshot(folder: Path) -> dict[str, str]:
    """The text of every file in the folder, by its path."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    return {name: read_text(files[name]) for name in sorted(files) if files[name].is_file()}


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        write_text(folder / name, text)


def fresh_copy(bug: Bug | None = None) -> Path:
    """A new copy with this bug in it, alone in a temporary folder that goes when Python ends."""
    stored = snapshot(SAMPLE)
    files = {name.removesuffix(".txt"): stored[name] for name in stored if name.endswith(".txt")}
    for name, right, wrong in bug.changes if bug else []:
        files[name] = files[name].replace(right, wrong)
    home = Path(tempfile.mkdtemp(prefix="agentlab-")).resolve()
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    write_files(home / "repo", files)
    return home / "repo"
