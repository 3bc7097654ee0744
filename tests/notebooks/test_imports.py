"""What a lesson imports: one module of its own, and no heavy library before it is needed."""

import ast
import subprocess
import sys

import pytest

import build
from agentlab.course import lessons

# In a browser, these libraries are large downloads or cannot be had. Only their users wait.
HEAVY = {"pandas", "matplotlib", "numpy", "mcp"}


def test_what_the_lessons_import_from_the_package_loads_no_heavy_library():
    trees = [ast.parse(source.read_text("utf-8")) for source in build.SOURCES]
    nodes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    lines = ["import sys", *(ast.unparse(n) for n in nodes if n.module.startswith("agentlab"))]
    lines += [f"import {lessons.__name__}.{name}" for name in lessons.MODULES.values()]
    lines += [f"print({HEAVY} & sys.modules.keys())"]
    loaded = subprocess.check_output([sys.executable, "-"], input="\n".join(lines), text=True)
    assert loaded.strip() == "set()"


@pytest.mark.parametrize("source", build.SOURCES, ids=lambda path: path.stem)
def test_a_lessons_first_cell_imports_no_heavy_library(source):
    code = [cell.source for cell in build.read_lesson(source).cells if cell.cell_type == "code"]
    nodes = ast.parse("".join(code[:1])).body
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert not HEAVY & {module.partition(".")[0] for module in modules}


def test_every_numbered_notebook_has_a_module_of_the_same_name():
    numbered = {f"l{source.stem}" for source in build.SOURCES if source.stem[:2].isdigit()}
    assert numbered == set(lessons.MODULES.values())


def lesson_modules_in(code):
    """The module of each statement that imports from under course.lessons."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = getattr(node, "module", None)
            names = [".".join(filter(None, [origin, each.name])) for each in node.names]
            if any(name.startswith(lessons.__name__) for name in names):
                yield origin or names[0]


@pytest.mark.parametrize("source", build.SOURCES, ids=lambda path: path.stem)
def test_a_lesson_imports_only_its_own_module_and_only_once(source):
    text = source.read_text("utf-8")
    found = list(lesson_modules_in(text))
    assert set(found) <= {f"{lessons.__name__}.l{source.stem}"}
    assert len(found) <= (2 if "Restart Kernel" in text else 1)
