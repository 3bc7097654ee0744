import json

import pytest

from agentlab import Reply, debug
from agentlab.course.explorers import CostExplorer
from agentlab.views.measures import tokens_by_kind
from agentlab.views.narration import frames
from agentlab.views.output import WIDGET_TYPE, drop_live_widgets
from helpers import call, calling, long_run, scripted


def test_a_frame_for_every_turn_and_the_failing_part_marked():
    run = scripted(calling(call("nope"), call("add", a="x"), call("add", a=1, b=1)), "ok").run("Go")
    assert [(frame.part, frame.failed) for frame in frames(run)][:9] == [
        (None, False),
        ("assemble", False),
        ("model", False),
        ("parse", True),
        ("execute", False),
        ("execute", True),
        ("execute", False),
        ("remember", False),
        ("should_stop", False),
    ]


@pytest.mark.parametrize("script", [[], [Reply("half", finish="truncated")]])
def test_a_model_failure_is_laid_at_the_model(script):
    assert next(f.part for f in frames(scripted(*script).run("Go")) if f.failed) == "model"


def test_the_kinds_add_up_to_the_context():
    agent = scripted("", calling(call("add", a=1, b=1)), "ok", instructions="Be kind.")
    agent.memory.scratchpad.remember("a", "b")
    context = agent.run("Go").steps[-1].context
    assert all(tokens_by_kind(context).values())
    assert sum(tokens_by_kind(context).values()) == context.tokens


def test_the_data_sent_grows_linearly():
    assert len(debug(long_run(400)).data) < 4.5 * len(debug(long_run(100)).data)


def test_the_still_view_is_stable_labelled_and_escaped():
    def still():
        run = scripted(calling(call("echo", text="<img src=x>")), "<b>hi\ud83d").run("<script>")
        return debug(run)._repr_mimebundle_()[0]["text/html"]

    assert still() == still() and "scripted model" in still()
    assert not any(tag in still() for tag in ("<img", "<script", "<b>hi", "\ud83d"))


def test_saving_drops_only_our_own_live_widgets():
    bundles = [debug(long_run(1))._repr_mimebundle_(), CostExplorer()._repr_mimebundle_()]
    bundles.append(({WIDGET_TYPE: {}, "text/html": "theirs"}, {}))
    outputs = [{"data": data, "metadata": metadata} for data, metadata in bundles]
    drop_live_widgets({"cells": [{"outputs": outputs}, {"cell_type": "markdown"}]})
    assert [WIDGET_TYPE in output["data"] for output in outputs] == [False, False, True]
    assert "Count." in json.dumps(outputs[0])


def test_debug_says_what_it_needs():
    with pytest.raises(TypeError, match=r"agent\.run"):
        debug("Hello")


def test_the_cost_explorer_follows_its_sliders():
    explorer = CostExplorer()
    chart = explorer.chart.value
    explorer.steps.value, explorer.result_tokens.value, explorer.strong_steps.value = 2, 900, 1
    # Reading 1,000 and then 2,000 tokens, and writing 100 each time.
    assert explorer.costs(2) == pytest.approx({"strong": 0.02, "mix": 0.00875, "cheap": 0.002})
    assert "$0.020" in explorer.result.value and explorer.chart.value != chart
