"""The web site calls this. Its page reads and writes the browser's storage."""

import json
import tempfile
from pathlib import Path

from agentlab.cli.updating.update import OLD_LESSONS, update_folder
from agentlab.files.disk import json_bytes, write_file


def update_stored(request: str) -> str:
    """Takes and returns JSON. scripts/website/run/updating.js is the other side."""
    given = json.loads(request)
    with tempfile.TemporaryDirectory() as temporary:
        for part in ("stored", "course"):
            for name, notebook in given[part].items():
                write_file(Path(temporary, part, name), json_bytes(notebook))
        folder = Path(temporary, "stored")
        news = update_folder(folder, Path(temporary, "course"), given["today"])
        changes = {}
        for name in news.updated:
            old_copy = f"{OLD_LESSONS}/{given['today']}/{name}"
            changes[name] = {
                "notebook": json.loads((folder / name).read_bytes()),
                "old_copy": old_copy if (folder / old_copy).exists() else None,
            }
    return json.dumps({"changes": changes, "lines": news.lines()})
