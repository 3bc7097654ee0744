"""In a browser, these libraries are large downloads or cannot be had. Only their users wait."""

import ast
import subprocess
import sys

import pytest

import build

HEAVY = {"pandas", "matplotlib", "numpy", "mcp"}


def test_what_the_lessons_import_from_the_package_loads_no_heavy_library():
    trees = [ast.parse(source.read_text("utf-8")) for source in build.SOURCES]
    nodes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    lines = ["import sys", *(ast.unparse(n) for n in nodes if n.module.startswith("agentlab"))]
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
