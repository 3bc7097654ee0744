"""All of our HTML comes from Jinja2 templates, each kept beside the file that fills it in."""

from functools import cache
from html import escape
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from agentlab.keys import without_keys

CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"


def render(beside: str, name: str, /, **values: object) -> Markup:
    """Fill in a template, as in render(__file__, "plan.html", steps=steps).

    A template's lines are joined with nothing between them, so it can be indented freely.
    """
    return Markup(_template(Path(beside).with_name(name)).render(values))


def _as_text(value: object) -> Markup:
    """Text stays text, whoever wrote it. It shows no key, and no half of an emoji."""
    if isinstance(value, Markup):
        return value
    return Markup(escape(without_keys(str(value)).encode(errors="replace").decode()))


_TEMPLATES = Environment(autoescape=True, finalize=_as_text, undefined=StrictUndefined)
_TEMPLATES.globals["CODE"] = CODE


@cache
def _template(path: Path) -> Template:
    lines = path.read_text("utf-8").splitlines()
    return _TEMPLATES.from_string("".join(line.lstrip() for line in lines))
