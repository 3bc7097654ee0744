import json
import math
import sys
from unittest.mock import Mock

import pytest

from agentlab import Context, Message, Reply, Run, compare, debug, export_html, fork, tool
from agentlab.assembler import assemble
from agentlab.course.lessons.l01_the_model import CostExplorer
from agentlab.keys import keep_secret
from agentlab.text_protocol import assemble_text, parse_text
from agentlab.views.measures import tokens_by_kind
from agentlab.views.narration import frames
from agentlab.views.output import WIDGET_TYPE, drop_live_widgets, widget_bundle
from agentlab.views.tables import run_table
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


def data_of(runs):
    def refuse(name):
        raise ValueError(f"{name} is not JSON")

    return json.loads(debug(runs).data, parse_constant=refuse)


def last_assembled(run):
    return [frame.sentence for frame in frames(run) if frame.part == "assemble"][-1]


def test_an_assembler_that_raises_is_blamed_at_its_own_step():
    def fragile(instructions, tools, memory):
        assert len(memory.short_term.messages) == 1
        return assemble(instructions, tools, memory)

    agent = scripted(calling(call("add", a=1, b=1)), assemble=fragile)
    with pytest.raises(Exception, match="assemble part failed"):
        agent.run("Go")
    *_, last = frames(agent.last_run)
    assert (last.number, last.part, last.failed) == (2, "assemble", True)


def test_a_summary_does_not_count_as_a_stored_message():
    def summarise(instructions, tools, memory):
        return Context(messages=[Message("user", "We said hello."), memory.short_term.messages[-1]])

    agent = scripted("One", "Two", "Three", assemble=summarise)
    *_, run = [agent.run("Hello") for _ in range(3)]
    assert "left out 4 stored messages and wrote 1 message of its own." in last_assembled(run)


def test_a_reworded_message_is_not_left_out():
    actions = [("add", {"a": 1, "b": 1}), ("finish", {"answer": "2"})]
    replies = [json.dumps({"name": name, "arguments": given}) for name, given in actions]
    run = scripted(*replies, assemble=assemble_text, parse=parse_text).run("Go")
    assert last_assembled(run).endswith("3 messages. It reworded 2 messages.")
    assert data_of(run)["steps"][1]["reworded"] == [[1, 3]]


def test_only_runs_that_follow_each_other_are_one_conversation(tmp_path):
    one, other = scripted("A", "B"), scripted("C")
    runs = [one.run("Hi"), other.run("Hi"), one.run("Again")]
    runs.append(fork(runs[0], 1, reply="D"))
    assert [run["thread"] for run in data_of(runs)["runs"]] == [0, 1, 0, 3]
    for number, run in enumerate(runs):
        run.save(tmp_path / f"{number}.json")
    loaded = [Run.load(tmp_path / f"{number}.json") for number in (0, 2, 1)]
    assert [run["thread"] for run in data_of(loaded)["runs"]] == [0, 0, 2]


def test_values_that_json_lacks_still_give_a_view():
    run = scripted(calling(call("add", a=1, b=1)), "2").run("Go")
    step = run.trace[0]
    # Past the records' own checks, which may let another such value through.
    vars(step.context).update(token_limit=math.inf)
    vars(step.decision.calls[0]).update(error=ValueError("No."))
    shown = data_of(run)["steps"][0]
    assert shown["context"]["token_limit"] is None
    assert shown["decision"]["calls"][0]["error"] == "No."


def test_a_denial_is_not_an_error():
    @tool(needs_approval=True)
    def pay():
        """Pay."""

    agent = scripted(calling(call("pay")), "Sorry.", tools=[pay])
    run = agent.resume(agent.run("Go"), approve=False)
    assert [message["status"] for message in data_of(run)["messages"]][2] == "denied"
    assert run_table(run)["errors"].tolist() == [0, 0]


def test_no_view_shows_a_key_or_the_start_of_one(tmp_path):
    keep_secret(key := "sk-Viewed" + "7" * 400)
    text = f"My key is {key}"
    run = scripted(calling(call("echo", text=text)), text, instructions=text).run(text)
    comparison = compare(run, scripted("No").run("My key"))
    views = [
        debug(run).data,
        str(debug(run)._repr_mimebundle_()),
        comparison._repr_html_(),
        repr(comparison),
    ]
    views += [export_html(run, tmp_path / "run.html").read_text("utf-8"), run_table(run).to_csv()]
    assert all("[key]" in view and "sk-Viewed" not in view for view in views)


def test_on_colab_a_widget_names_the_manager_that_can_draw_it(monkeypatch):
    colab = Mock(_widgets=Mock(_installed_url="https://colab.invalid/manager.js"))
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    _, metadata = widget_bundle("id", "<p>Still</p>", "Still")
    manager = metadata[WIDGET_TYPE]["colab"]["custom_widget_manager"]
    assert manager == {"url": "https://colab.invalid/manager.js"} and "agentlab" in metadata
