"""A model call made inside a part is neither invisible nor free."""

import json
from dataclasses import replace

import pydantic
import pytest

from agentlab import Agent, Budget, Context, Message, Reply, Run, extract, fork, tool
from agentlab.assembler import assemble
from agentlab.loop.safeguards import PartError
from agentlab.models import ScriptedModel, record
from agentlab.records import Usage
from agentlab.stop import should_stop
from agentlab.views import narration
from agentlab.views.tables import run_table
from helpers import FIXTURES, call


def costing(tokens, *replies):
    replies = [Reply(each) if isinstance(each, str) else each for each in replies]
    return ScriptedModel(*(replace(reply, usage=Usage(tokens, 0)) for reply in replies))


def asking(text):
    return Context(messages=[Message("user", text)])


def delegate(job: str) -> str:
    """Give a job to a helper."""
    return Agent(model=costing(1000, f"Did {job}.")).run(job).answer


def parent(helper=delegate, **settings):
    calls = [call("delegate", job="one"), call("delegate", job="two")]
    return Agent(model=costing(10, Reply(calls=calls), "Done."), tools=[helper], **settings)


def summarising(instructions, tools, memory):
    costing(100, "In short.")(asking("Summarise."))
    return assemble(instructions, tools, memory)


def judging(run, budget):
    costing(5, "Good.")(asking("Judge."))
    return should_stop(run, budget)


def family():
    return parent(assemble=summarising, should_stop=judging).run("Go.")


def places(step):
    return [(child.started_in, child.started_by, child.answer) for child in step.children]


def test_each_part_s_runs_and_bare_calls_are_children_and_are_paid_for():
    run = family()
    assert places(run.steps[0]) == [
        ("assemble", 0, "In short."),
        ("execute", 0, "Did one."),
        ("execute", 1, "Did two."),
        ("should_stop", 0, "Good."),
    ]
    assert (run.usage.total_tokens, run.steps[0].usage.total_tokens) == (2230, 10)
    assert list(run_table(run)["child tokens"]) == [2105, 105]
    assert "[child run in execute, 1,000 tokens] two" in repr(run)


def test_children_spend_the_budget():
    assert parent(budget=Budget(tokens=500)).run("Go.").stop.reason == "token_budget"


def test_a_tool_with_a_timeout_has_its_children_too():
    assert parent(tool(timeout=30)(delegate)).run("Go.").usage.total_tokens == 2020


def test_a_run_between_two_turns_is_nobody_s_child():
    for event in parent().steps("Go."):
        delegate("aside")
        run = event.run
    assert run.usage.total_tokens == 2020


def test_a_model_that_passes_the_call_on_is_counted_once():
    inner = record(costing(10, "Hi."), "hi.json")
    run = Agent(model=lambda context: replace(inner(context), text="Hello.")).run("Go.")
    assert (run.usage.total_tokens, run.steps[0].children) == (10, ())


def test_the_other_replies_of_a_vote_are_children():
    voters = costing(10, "A", "B", "C")
    run = Agent(model=lambda context: [voters(context) for _ in range(3)][1]).run("Go.")
    assert [child.answer for child in run.steps[0].children] == ["A", "C"]
    assert (run.answer, run.usage.total_tokens) == ("B", 30)


def test_extract_is_noticed_even_with_a_plain_function_for_a_model():
    class Job(pydantic.BaseModel):
        name: str

    def delegate(job: str) -> str:
        """Read a job."""
        return extract(lambda context: Reply('{"name": "x"}', usage=Usage(7, 0)), job, Job).name

    assert parent(delegate).run("Go.").usage.total_tokens == 34


def test_a_child_that_paused_and_was_resumed_counts_once():
    def delegate(job: str) -> str:
        """Ask first."""
        guarded = tool(needs_approval=True)(globals()["delegate"])
        child = Agent(model=costing(100, Reply(calls=[call("delegate", job=job)]), "Ok."))
        child.tools = [guarded]
        return child.resume(child.run(job), approve=True).answer

    run = parent(delegate).run("Go.")
    assert len(run.steps[0].children) == 2 and run.usage.total_tokens == 20 + 2 * 1200


def test_a_part_that_raises_keeps_its_children():
    def failing(run, budget):
        delegate("first")
        raise KeyError("oops")

    with pytest.raises(PartError):
        (agent := parent(should_stop=failing)).run("Go.")
    assert agent.last_run.usage.total_tokens == 3010
    assert "1 child run started" in list(narration.frames(agent.last_run))[-1].sentence


def test_a_fork_drops_the_children_of_what_it_undoes():
    assert places(fork(family(), 1, result="Mine.", call=2).steps[0]) == [
        ("assemble", 0, "In short."),
        ("execute", 0, "Did one."),
        ("should_stop", 0, "Good."),
    ]
    replied = fork(family(), 1, reply="No.").steps[0]
    assert [child.started_in for child in replied.children] == ["assemble", "should_stop"]


def test_grandchildren_are_saved_and_open_again():
    def delegate(job: str) -> str:
        """Pass it further on."""
        return family().answer

    (run := parent(delegate).run("Go.")).save("run.json")
    loaded = Run.load("run.json")
    assert loaded == run and loaded.usage.total_tokens == 20 + 2 * 2230


def test_the_stored_sample_opens():
    run = Run.load(FIXTURES / "run-v2-children.json")
    assert places(run.steps[0]) == places(family().steps[0]) and run.usage.total_tokens == 2230


@pytest.mark.parametrize("numbers", [[0, 0], [99], [-1], "x"])
def test_a_file_whose_children_do_not_add_up_is_refused(numbers, tmp_path):
    family().save(path := tmp_path / "run.json")
    stored = json.loads(path.read_text("utf-8"))
    stored["children"][0]["trace"][0]["children"] = numbers
    path.write_text(json.dumps(stored), "utf-8")
    with pytest.raises(ValueError, match="damaged"):
        Run.load(path)


def test_an_assembler_s_copies_rewordings_and_summaries_are_told_apart():
    def rewriting(instructions, tools, memory):
        messages = memory.short_term.messages[1:]
        cleared = [replace(m, text="[cleared]" if m.role == "tool" else m.text) for m in messages]
        context = assemble(instructions, tools, memory)
        return replace(context, messages=[Message("user", "A summary."), *cleared])

    frames = narration.frames(parent(assemble=rewriting).run("Go."))
    last = [frame.sentence for frame in frames if frame.part == "assemble"][-1]
    assert last.endswith(
        "It left out 1 stored message, reworded 2 messages and wrote 1 message of its own."
    )
