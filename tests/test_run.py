import json
import math
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlab import Budget, Decision, Reply, Run, Scratchpad, ShortTermMemory, Stop, ToolCall
from agentlab.assembler import assemble
from agentlab.files import disk, packing
from agentlab.records import Usage
from helpers import FIXTURES, call, calling, long_run, scripted

texts = st.text(max_size=8) | st.just("half an emoji \ud83d")
calls = st.builds(lambda text: call("echo", text=text), texts) | st.builds(ToolCall, texts, texts)
replies = st.builds(
    Reply, texts, st.lists(calls, max_size=2), st.sampled_from(["end"] * 5 + ["refused"])
)


def saved(run, name="run.json"):
    run.save(name)
    return Path(name)


@given(st.lists(replies, max_size=8), st.none() | st.integers(1, 5), texts)
def test_any_run_comes_back_whole(script, most, instructions):
    agent = scripted(*script, memory=ShortTermMemory(most), instructions=instructions)
    for _ in range(2):
        agent.memory.scratchpad.remember("note", instructions)
        run = agent.run("Go")
        assert Run.load(saved(run)) == run


def test_a_saved_run_grows_linearly():
    assert saved(long_run(400), "b").stat().st_size < 4.5 * saved(long_run(100), "a").stat().st_size


def test_each_note_is_stored_once():
    pad = Scratchpad()

    def note(key: str) -> None:
        """Note."""
        pad.remember(key, f"<{key}>")

    script = [calling(call("note", key=str(n))) for n in range(9)]
    run = scripted(*script, "ok", tools=[note], memory=pad).run("Go")
    assert (
        saved(run).read_text("utf-8").count("<0>") == 2
    )  # as stored, and as the line that was shown


def test_the_version_1_sample_opens():
    run = Run.load(FIXTURES / "run-v1.json")
    assert (run.request, run.answer) == ("Refund A101, please.", "Refunded.")
    assert [seen.status for step in run.steps for seen in step.observations] == ["rejected", "ok"]
    assert run.steps[1].approved == ("call_2",) and run.budget.tokens == 5000
    assert run.steps[0].context.notes == ("name: Zoë",)
    assert run.steps[2].memory.scratchpad == (("paid", '"A101"'),)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored.update(version=4), "Update agentlab"),
        (lambda stored: stored.update(format="other"), "not an agentlab run"),
        (lambda stored: stored.pop("texts"), "damaged"),
        (lambda stored: stored["messages"].clear(), "not in the file"),
        (lambda stored: stored["messages"][0].update(role="king"), "damaged"),
        (lambda stored: stored["run"]["trace"][0].update(reached=7), "damaged"),
        (lambda stored: stored["run"]["trace"][0].update(memory=None), "missing some"),
        (lambda stored: stored["run"]["trace"][0]["context"].update(instructions=-1), "damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_refusal(damage, cause):
    stored = json.loads(saved(long_run(2)).read_text("utf-8"))
    damage(stored)
    Path("run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match=cause):
        Run.load("run.json")


def test_limits(monkeypatch):
    Path("deep.json").write_text("[" * 100_000)
    with pytest.raises(ValueError, match="nested"):
        Run.load("deep.json")
    path = saved(long_run(30))
    monkeypatch.setattr(packing, "MAX_REFERENCES", 100)
    with pytest.raises(ValueError, match="more than 100 items"):
        Run.load(path)
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 100)
    with pytest.raises(ValueError, match="larger than"):
        Run.load(path)


def test_the_transcript_is_short_and_ends_with_the_outcome():
    assert str(scripted(calling(call("add", "random-id", a=1, b=2)), "3").run("Sum?")) == (
        "Model:   scripted model (replies written in advance)\n"
        "Request: Sum?\n"
        'Step 1:  add({"a": 1, "b": 2})\n'
        "           -> 3\n"
        "Step 2:  the model answers\n"
        "Answer:  3"
    )
    assert len(str(long_run(200)).splitlines()) < 35
    assert str(scripted().run("Go")).splitlines()[-1].startswith("No answer (model_error). The")


def test_half_an_emoji_prints_and_saves(tmp_path):
    run = scripted(calling(call("add", **{"\ud83d": 1})), "x\ud83d").run("Go")
    run.save(tmp_path / "run.json")
    assert repr(Run.load(tmp_path / "run.json")).encode().endswith(b"x?")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "settings",
    [
        {"parse": lambda reply, context: Decision(error=ValueError("No."))},
        {"parse": lambda reply, context: Decision([ToolCall(None, {"a": {1}}, 7, KeyError("x"))])},
        {"assemble": partial(assemble, token_limit=math.inf)},
        {"assemble": partial(assemble, token_limit=2500.5)},
        {"should_stop": lambda run, budget: Stop("broken", ValueError("No."))},
        {"should_stop": lambda run, budget: Stop("broken", None)},
        {"budget": Budget(tokens=2500.5)},
    ],
)
def test_a_slip_with_one_meaning_still_gives_a_run_that_saves(settings):
    run = scripted("Hi.", **settings).run("Go")
    loaded = Run.load(saved(run))
    assert (loaded.stop, loaded.budget) == (run.stop, run.budget)
    assert [step.context for step in loaded.trace[:1]] == [run.trace[0].context]


def test_the_version_2_sample_opens():
    assert Run.load(FIXTURES / "run-v2.json").usage == Usage(900, 10, cached_tokens=800)
