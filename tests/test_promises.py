"""What users' programs, notebooks and files rely on. The fixtures only ever grow."""

import ast
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import agentlab
import build
from agentlab.course.exercises import EXERCISES
from agentlab.workshop.progress import read_folder
from helpers import FIXTURES

KEPT = (FIXTURES / "kept-names.txt").read_text(encoding="utf-8").split()


def names_in_use():
    names = {f"agentlab:{name}" for name in agentlab.__all__} | set(EXERCISES)
    for source in build.SOURCES:
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("agentlab"):
                names |= {f"{node.module}:{each.name}" for each in node.names}
    return names


@pytest.mark.parametrize("name", KEPT)
def test_a_kept_name_is_still_there(name):
    module, _, attribute = name.rpartition(":")
    assert hasattr(import_module(module), attribute) if module else name in EXERCISES


def test_every_name_in_use_is_listed_as_kept():
    assert not names_in_use() - set(KEPT), "Add these to tests/fixtures/kept-names.txt."


def test_the_sample_of_long_term_memory_opens():
    shutil.copy(FIXTURES / "notes.json", ".")
    notes = agentlab.LongTermMemory("notes.json").notes
    assert notes == {"name": "Zoë", "orders": ["A101", "A102"], "visits": {"count": 3}}


def test_the_sample_notebook_is_read():
    shutil.copy(FIXTURES / "saved-notebook.json", "Zoë.ipynb")
    results = {"00-messages": "wrong", "00-stock": "not started", "00-own-tool": "not run"}
    assert read_folder(Path.cwd()).results == {"Zoë": results}
