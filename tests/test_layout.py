"""The shape that keeps the package readable."""

import ast
import graphlib
import sys
from collections import defaultdict
from importlib.util import resolve_name
from pathlib import Path

import pytest

from agentlab import Agent, Reply, ToolCall
from agentlab.models import ScriptedModel
from helpers import ROOT

PACKAGE = ROOT / "agentlab"
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
LAYERS = ("agentlab.views", "agentlab.course", "agentlab.cli", "agentlab.__main__")


def imports(module):
    """Those inside functions count, and so do those that only a type checker follows."""
    package = module if SOURCES[module].name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(SOURCES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{origin}.{each.name}" for each in node.names]
            yield from (name if name in SOURCES else origin for name in names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names)


# agentlab/__init__.py only gathers the public names, so it is outside the layers.
IMPORTS = [(a, b) for a in SOURCES if a != "agentlab" for b in imports(a) if b in SOURCES]


def test_no_circle_of_imports_joins_files_or_folders():
    graph = defaultdict(set)
    for pair in IMPORTS:
        paths = [SOURCES[module].relative_to(ROOT).parts for module in pair]
        # Where the two paths part, each side is a file or a whole folder.
        depth = next(n for n, (a, b) in enumerate(zip(*paths, strict=False), 1) if a != b)
        graph[paths[0][:depth]].add(paths[1][:depth])
    graphlib.TopologicalSorter(graph).prepare()


def test_imports_point_one_way():
    def layer(module):
        return max([n for n, name in enumerate(LAYERS, 1) if module.startswith(name)], default=0)

    assert not [(a, b) for a, b in IMPORTS if layer(b) > layer(a)]


def test_a_lessons_module_is_imported_by_nothing_else_in_the_package():
    def lesson(module):
        return module.split(".")[3] if module.startswith("agentlab.course.lessons.") else None

    assert not [(a, b) for a, b in IMPORTS if lesson(b) not in (None, lesson(a))]


@pytest.mark.parametrize("result", ["Sunny.", 21, {"degrees": 21}])
def test_a_plain_request_passes_through_16_files_or_fewer(result):
    def weather(city: str):
        """Get the weather."""
        return result

    def note(frame, event, argument):
        if event == "call" and (path := Path(frame.f_code.co_filename)).is_relative_to(PACKAGE):
            files.add(path.relative_to(PACKAGE).as_posix())

    files, call = set(), ToolCall("weather", '{"city": "Lima"}')
    agent = Agent(model=ScriptedModel(Reply(calls=[call]), "Done."), tools=[weather])
    sys.setprofile(note)
    try:
        run = agent.run("How is Lima?")
    finally:
        sys.setprofile(None)
    assert run.steps[0].observations[0].status == "ok"
    assert len(files) <= 16, sorted(files)
