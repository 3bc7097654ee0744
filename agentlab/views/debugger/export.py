"""A run as one web page, with the same stepper and no need of a network or a kernel."""

from pathlib import Path

from agentlab.views.conversation import Runs, as_conversations
from agentlab.views.debugger import assets
from agentlab.views.debugger.data import as_json, check_size, stepper_data
from agentlab.views.debugger.static_view import still_views
from agentlab.views.output import escape
from agentlab.views.quoting import quoted

PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>agentlab: {title}</title>
<style>
:root {{ color-scheme: light dark; --jp-content-font-size1: clamp(14px, 1.25vw, 22px); }}
main {{ margin: 1em; }}
main > .al-root {{ margin: auto; }}
{style}
</style>
</head>
<body>
<main><noscript>
<p><b>This is a still view, because scripts are off.</b> To step through the run in JupyterLab,
press <b>Trust HTML</b> at the top of this tab. Or open the file in a web browser.</p>
{still}</noscript></main>
<script type="application/json" id="run">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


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
    page = PAGE.format(
        title=escape(quoted(runs[0].request, 80)),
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
