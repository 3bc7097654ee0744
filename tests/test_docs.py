import re

import pytest

import agentlab
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples_run_and_links_lead_somewhere(page):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    for target in re.findall(r"\]\(([^)#]+)[^)]*\)", re.sub(r"`+[^`]*`+", "", text)):
        assert target.startswith("https://") or (page.parent / target).exists()


@pytest.mark.parametrize("name", agentlab.__all__)
def test_every_exported_name_is_in_the_reference(name):
    assert getattr(agentlab, name)
    assert re.search(rf"`@?{name}\b", (ROOT / "docs/reference.md").read_text(encoding="utf-8"))
