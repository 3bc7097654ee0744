"""Make the table of the two editions whose notebooks carried no marks. It needs git history."""

import json
import subprocess
from pathlib import Path

from agentlab.cli.updating.editions import UNMARKED, fingerprint, source_of
from agentlab.files.disk import write_json_file

COMMITS = ("15aad5e", "d8e9c8f")


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=Path(__file__).parent.parent)


def files_of(commit: str) -> dict[str, bytes]:
    """A learner's folder, as that edition made it."""
    names = git("ls-tree", "-r", "--name-only", f"{commit}:notebooks").decode().split()
    wanted = [name for name in names if not name.startswith("source/")]
    return {name: git("show", f"{commit}:notebooks/{name}") for name in wanted}


def fingerprints(commit: str) -> dict[str, str]:
    return {
        name: " ".join(fingerprint(source_of(cell)) for cell in json.loads(data)["cells"])
        for name, data in files_of(commit).items()
        if name.endswith(".ipynb")
    }


if __name__ == "__main__":
    write_json_file(UNMARKED, {commit: fingerprints(commit) for commit in COMMITS})
