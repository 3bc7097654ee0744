"""Notebooks as learners of earlier editions left them."""

import json

from helpers import ROOT

EDITIONS = ("15aad5e", "d8e9c8f")
LESSON = "08_stop.ipynb"
ANSWER = """from agentlab.course.search import stuck_model


def is_repeating(steps):
    last = [
        [(c.name, c.arguments, o.text) for c, o in zip(s.decision.calls, s.observations)]
        for s in steps[-3:]
    ]
    return len(last) == 3 and bool(last[0]) and last[0] == last[1] == last[2]  # é mine"""
OWN = "from agentlab.course.search import (\n    search_help as look,\n)\nprint(look.name)"


def sample(edition):
    return json.loads((ROOT / "tests/fixtures/editions" / edition / "08_stop.json").read_bytes())


def text(cell):
    return "".join(cell["source"])


def labelled(notebook, label):
    cells = notebook["cells"]
    (cell,) = [c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == label]
    return cell


def code(source, name="a1b2"):
    empty = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "id": name, "source": source, **empty}


def save_result(notebook, exercise, result="right"):
    mark = {"agentlab": {"exercise": exercise, "result": result}}
    output = {"output_type": "display_data", "data": {"text/plain": result}, "metadata": mark}
    labelled(notebook, exercise)["outputs"] = [output]


def worked(edition):
    """One right answer with its saved result, and a cell of their own after its check."""
    notebook = sample(edition)
    labelled(notebook, "08-repeating-answer")["source"] = ANSWER
    save_result(notebook, "08-repeating")
    place = notebook["cells"].index(labelled(notebook, "08-repeating")) + 1
    notebook["cells"].insert(place, code(OWN))
    return notebook
