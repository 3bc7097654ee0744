import csv
import shutil
import subprocess
import sys

import nbformat
import pytest

from helpers import ROOT

pytestmark = pytest.mark.deploy

NOTEBOOKS = ROOT / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("solutions/[0-9]*.ipynb"))
FIRST = "00_start_here.ipynb"


def nbgrader(*arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], check=True, timeout=600)


def generate(course, lessons):
    shutil.copy(ROOT / "deploy/nbgrader_config.py", course)
    shutil.copytree(NOTEBOOKS / "images", course / "source/week1/images")
    for lesson in lessons:
        shutil.copy(lesson, course / "source/week1")
    nbgrader("generate_assignment", "week1")
    return course / "release/week1"


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def test_every_lesson_generates_the_notebook_that_learners_know(tmp_path):
    release = generate(tmp_path, LESSONS)
    assert (release / FIRST).exists() and (release / "images/anatomy.svg").exists()
    for lesson in LESSONS:
        assert sources(release / lesson.name) == sources(NOTEBOOKS / lesson.name)
        assert not any(
            cell.get("outputs") for cell in nbformat.read(release / lesson.name, 4).cells
        )


def test_marks(tmp_path):
    worked = NOTEBOOKS / "solutions" / FIRST
    release = generate(tmp_path, [worked])
    right = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in nbformat.read(worked, 4).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    wrong = {
        "00-messages-answer": "messages_shown = 4",
        "00-stock-answer": right["00-stock-answer"].replace(".lower()", ""),
        "00-own-tool-answer": right["00-own-tool-answer"] + "\nmy_question = 'Hello'",
    }
    submissions = {
        "right": right,
        "wrong": wrong,
        "blank": {},
        "one_slip": right | {"00-stock-answer": wrong["00-stock-answer"]},
        "checks_removed": dict.fromkeys(["00-messages", "00-stock", "00-own-tool"], "pass"),
    }
    for student, edits in submissions.items():
        notebook = nbformat.read(release / FIRST, 4)
        for cell in notebook.cells:
            cell.source = edits.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
        folder = tmp_path / "submitted" / student / "week1"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / FIRST)

    nbgrader("autograde", "week1")
    nbgrader("export")

    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    marks = {row["student_id"]: float(row["score"]) for row in rows}
    assert marks == {"right": 3, "wrong": 0, "blank": 0, "one_slip": 2, "checks_removed": 0}
    assert {float(row["max_score"]) for row in rows} == {3}
