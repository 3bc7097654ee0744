import csv
import json
import shutil
from pathlib import Path

import pytest

from agentlab.workshop import cli
from agentlab.workshop.progress import read_folder
from helpers import ROOT

LESSON = "00_start_here.ipynb"


def save(path, *results, encoding="utf-8"):
    """The worked lesson 00, with these results for its three checks."""
    notebook = json.loads((ROOT / "notebooks/solutions" / LESSON).read_bytes())
    checks = [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("grade")]
    for cell, result in zip(checks, results, strict=True):
        cell["outputs"][0]["metadata"]["agentlab"]["result"] = result
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(notebook), encoding=encoding)


@pytest.fixture
def a_class():
    save(f"class/Asha Rao/{LESSON}", "right", "wrong", "not started")
    save("class/Asha Rao/work/my try-Copy1.ipynb", "wrong", "wrong", "right")
    save(f"class/Asha Rao/solutions/{LESSON}", "right", "right", "right")
    save(f"class/Asha Rao/.ipynb_checkpoints/{LESSON}", "right", "right", "right")
    save(f"class/李明/{LESSON}", "wrong", "wrong", "wrong", encoding="utf-8-sig")
    save("class/Zoe\u0308 - 00_start_here (1).ipynb.json", "right", "right", "right")
    Path("class/=1+1").mkdir()
    shutil.copy(ROOT / "notebooks" / LESSON, "class/=1+1")
    Path("class/007").mkdir()
    Path("class/007/02_tools.ipynb").write_text('{"cells": [')
    Path("class/late.zip").touch()


def test_folders_as_they_arrive(a_class, capsys):
    cli.main(["report", "class", "--csv", "out.csv", "--heatmap", "out.html"])
    text = capsys.readouterr().out
    assert "#x#  Asha Rao (stuck at 00-stock)" in text and "2 of 5  00-stock" in text
    assert "02_tools.ipynb: it is not a whole notebook" in text and "late.zip: unzip" in text
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["learner", "00-messages", "00-stock", "00-own-tool"],
            ["'007", *["not run"] * 3],
            ["'=1+1", *["not run"] * 3],
            ["Asha Rao", "right", "wrong", "right"],
            ["Zo\u00eb", *["right"] * 3],
            ["李明", *["wrong"] * 3],
        ]
    assert Path("out.html").read_text(encoding="utf-8").count('<td title="wrong"') == 4


def test_a_learner_reports_on_their_own_folder(capsys):
    cli.main(["init"])
    save("my-agentlab/renamed.ipynb", "right", "wrong", "not started")
    cli.main(["report"])
    assert "#x.  my-agentlab" in capsys.readouterr().out
    assert list(read_folder(Path("my-agentlab")).results) == ["my-agentlab"]


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"cells": 1}', '{"cells": [1]}', "[" * 100_000, '{"cells": [{"outputs": [1]}]}'],
    ids=range(6),
)
def test_any_damage_is_named_and_skipped(text):
    Path("bad.ipynb").write_text(text)
    assert read_folder(Path.cwd()).skipped == ["bad.ipynb: it is not a whole notebook"]


def test_what_a_notebook_says_stays_text():
    mark = {"agentlab": {"exercise": "=<img>\x1b[2J", "result": "wrong"}}
    Path("a&b.ipynb").write_text(json.dumps({"cells": [{"outputs": [{"metadata": mark}]}]}))
    cli.main(["report", ".", "--csv", "out.csv", "--heatmap", "out.html"])
    page = Path("out.html").read_text(encoding="utf-8")
    assert "<img" not in page and "a&amp;b" in page
    assert "learner,'=<img> [2J" in Path("out.csv").read_text(encoding="utf-8")


def test_bad_arguments_name_the_fix():
    with pytest.raises(SystemExit, match="not a folder"):
        cli.main(["report", "absent"])
    with pytest.raises(SystemExit, match="name another"):
        cli.main(["report", ".", "--csv", "absent/out.csv"])
