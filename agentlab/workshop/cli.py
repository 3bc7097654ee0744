"""The `agentlab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from agentlab.workshop.folder import FIRST_LESSON, copy_course

DEFAULT_FOLDER = "my-agentlab"


def init(folder: Path) -> None:
    try:
        copied, kept = copy_course(folder)
    except OSError as error:
        sys.exit(
            f"Could not copy the lessons to {folder}: {error.strerror}. "
            "Name a folder that you can write to."
        )
    print(f"The course is in {folder}: {len(copied)} files copied, {len(kept)} left as they were.")


def start(folder: Path, jupyter_options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    init(folder)
    os.chdir(folder)
    opening = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"
    LabApp.launch_instance([f"--ServerApp.root_dir={folder}", opening, *jupyter_options])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="agentlab", description="A course on LLM agents.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, about in {
        "init": "Copy the lessons to a work folder. No file of yours is ever overwritten.",
        "start": "Do that, then open JupyterLab there. Options after DIR go to JupyterLab.",
    }.items():
        command = commands.add_parser(name, help=about, description=about)
        command.add_argument(
            "folder", metavar="DIR", nargs="?", help=f"the work folder (default: {DEFAULT_FOLDER})"
        )
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Split by hand: argparse would take the 8890 of `start --port 8890` for the folder.
    passed_on = (
        i for i, word in enumerate(arguments) if word.startswith("--") and word != "--help"
    )
    split = next(passed_on, None) if arguments[:1] == ["start"] else None
    options = parser.parse_args(arguments[:split])
    # Inside a work folder already, carry on there and do not nest a second copy.
    default = "." if Path(FIRST_LESSON).exists() else DEFAULT_FOLDER
    folder = Path(options.folder or default).expanduser().resolve()
    if options.command == "init":
        init(folder)
    else:
        start(folder, [] if split is None else arguments[split:])
