"""The lessons, for a learner who has connected a model: one that answers, and one that is down."""

import socket

import nbformat
import pytest

import build
from notebooks.test_notebooks import built, graded, results

pytestmark = pytest.mark.slow
LESSONS = [source for source in build.SOURCES if source.name[0].isdigit()]
HELLO = {"choices": [{"message": {"content": "Hello from the stand-in."}, "finish_reason": "stop"}]}


def shown(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(out.get("text") or out["data"]["text/plain"] for out in outputs)


@pytest.mark.sample("00_", "16_")
@pytest.mark.parametrize("state", ["up", "down"])
@pytest.mark.parametrize("source", LESSONS, ids=lambda path: path.stem)
def test_it_runs_to_the_end_and_still_shows_its_recordings(source, state, server):
    server.serve(HELLO)
    text = built(f"solutions/{source.stem}.ipynb")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        url = server.url if state == "up" else f"http://127.0.0.1:{closed.getsockname()[1]}"
        settings = {"AGENTLAB_MODEL": "chat:stand-in", "AGENTLAB_BASE_URL": f"{url}/v1"}
        ran = build.execute(nbformat.reads(text, 4), **settings)
    assert results(ran) == dict.fromkeys(graded(ran), "right")
    for before, now in zip(nbformat.reads(text, 4).cells, ran.cells, strict=True):
        if "try_real_model(" in now.source and now.cell_type == "code":
            recorded, heading, yours = shown(now).partition("Your own model")
            assert recorded.split() == shown(before).split() and heading
            assert ("It failed" in yours) == (state == "down"), yours
        elif "recorded" in shown(before):
            assert shown(now) == shown(before), "The text describes this recording."
