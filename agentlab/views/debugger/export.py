"""A run as one web page, with the same stepper and no need of a network or a kernel."""

from pathlib import Path

from agentlab.templates import render
from agentlab.views.conversation import Runs, as_conversations
from agentlab.views.debugger import assets
from agentlab.views.debugger.data import as_json, check_size, stepper_data
from agentlab.views.debugger.static_view import still_views
from agentlab.views.quoting import quoted


def export_html(run: Runs, path: str | Path) -> Path:
    """Write a run, a list of runs, a debugger's runs or an agent's last run as one web page."""
    choices, titles = as_conversations(run)
    check_size([each for runs in choices for each in runs])
    runs = choices[0]
    data = (
        {"titles": titles, "choices": list(map(stepper_data, choices))}
        if titles
        else stepper_data(runs)
    )
    page = render(
        __file__,
        "export.html",
        title=quoted(runs[0].request, 80),
        style=assets.stylesheet(),
        still=still_views(runs),
        # With no "<" in it, no message can close the script element.
        data=as_json(data).replace("<", "\\u003c"),
        script=assets.script("page.js"),
    )
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
    return path
