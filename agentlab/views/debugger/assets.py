"""The stepper's JavaScript and CSS, from the web folder."""

import re
from functools import cache
from pathlib import Path

WEB = Path(__file__).with_name("web")
IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


@cache
def script(entry: str) -> str:
    """One module made of `entry` and all that it imports, since a widget can load only one."""
    bodies: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in bodies:
            text = (WEB / name).read_text(encoding="utf-8")
            for imported in IMPORT.findall(text):
                add(imported)
            bodies[name] = IMPORT.sub("", text)

    add(entry)
    return "\n".join(bodies.values())


@cache
def stylesheet() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(WEB.glob("*.css")))
