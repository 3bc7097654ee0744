"""A miss raises from wherever it happens, and old recordings do not miss."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pydantic
import pytest

from agentlab import Agent, Context, Message, ModelError, connect, extract, fork, tool
from agentlab.course.evaluation import Task, evaluate
from agentlab.course.real_models import try_real_model
from agentlab.executor import observe
from agentlab.models import ScriptedModel, record
from agentlab.text_protocol import assemble_text, parse_text
from agentlab.views.debugger.session import Session
from helpers import FIXTURES, add, call, calling, scripted
from stored_samples import kinds_of_tool, read_pages

MISS = "has no reply to this request"
OTHER = Context(messages=[Message("user", "Other")])


class Name(pydantic.BaseModel):
    name: str


@pytest.fixture
def stale():
    model = record(ScriptedModel(calling(call("add", a=4, b=9)), "13"), "sum.json")
    Agent(model=model, tools=[add]).run("Sum?")
    return connect("replay:sum.json")


def test_a_miss_raises_and_the_run_keeps_the_message(stale):
    agent = Agent(model=stale, tools=[add])
    with pytest.raises(ModelError, match=MISS) as miss:
        agent.run("Total?")
    assert agent.last_run.stop.reason == "model_error"
    assert agent.last_run.stop.detail == str(miss.value)
    agent.memory.short_term.messages.clear()
    assert agent.run("Sum?").answer == "13"


def test_a_miss_shows_the_result_that_changed(stale):
    with pytest.raises(ModelError, match=r'message 3: it has tool "13" .* you have tool "14"'):
        Agent(model=stale, tools=[add], execute=lambda call, tools: observe(call, 14)).run("Sum?")


def in_a_thread(model):
    with ThreadPoolExecutor() as pool:
        return pool.submit(model, OTHER).result()


USES = {
    "call": lambda model: model(OTHER),
    "extract": lambda model: extract(model, "I am Asha.", Name),
    "child": lambda model: Agent(model=model).run("Other"),
    "sub-agent": lambda model: Agent(model=model).as_tool("ask", "Ask.")("Other"),
    "thread": in_a_thread,
}


@pytest.mark.parametrize("how", ["run", "timeout", "arun"])
@pytest.mark.parametrize("use", USES)
def test_a_miss_inside_a_tool_is_no_observation(use, how, stale):
    @tool(timeout=30 if how == "timeout" else None)
    def ask():
        """Ask."""
        return USES[use](stale)

    agent = scripted(calling(call("ask")), "Done.", tools=[ask])
    with pytest.raises(ModelError, match=MISS):
        asyncio.run(agent.arun("Go")) if how == "arun" else agent.run("Go")
    assert MISS in agent.last_run.stop.detail and not agent.last_run.last_step.observations


def test_a_learners_executor_cannot_catch_a_miss(stale):
    def execute(call, tools):
        try:
            return observe(call, stale(OTHER))
        except Exception as error:
            return observe(call, error, "error")

    with pytest.raises(ModelError, match=MISS):
        scripted(calling(call("add")), "Done.", execute=execute).run("Go")


def test_a_fork_that_misses_raises(stale):
    with pytest.raises(ModelError, match='you have tool "14"'):
        fork(Agent(model=stale, tools=[add]).run("Sum?"), 1, result="14")


def test_the_debugger_evaluate_and_a_lesson_show_a_miss_as_a_message(stale, capsys):
    session = Session([Agent(model=stale, tools=[add]).run("Sum?")])
    session.ask("Total?")
    session.advance("end")
    assert MISS in session.runs[-1].stop.detail
    table = evaluate(lambda shop: Agent(model=stale, tools=[add]), [Task("Total?")], progress=False)
    assert not table["passed"][0] and 'you have user "Total?"' in table.to_string()
    try_real_model("00-first-agent", lambda model: Agent(model=model).run("Other"))
    assert MISS in capsys.readouterr().out


def test_an_old_recording_replays_with_steps_left_out_and_no_word():
    run = read_pages(connect(f"replay:{FIXTURES / 'recording-v2-long.json'}", on_text=len))
    assert run.answer == "Read." and len(run.notices) == 2


@pytest.mark.parametrize("parts", [{}, {"assemble": assemble_text, "parse": parse_text}])
def test_version_1_is_shown_tools_and_results_as_they_were_but_no_real_change(parts):
    model = connect(f"replay:{FIXTURES / 'recording-v1-kinds.json'}")
    agent = Agent(model=model, tools=kinds_of_tool()[0], **parts)
    assert agent.run("Go").answer == "Done."
    agent.memory.short_term.messages.clear()
    agent.tools["collect"].schema["description"] = "Changed."
    with pytest.raises(ModelError, match="Changed"):
        agent.run("Go")


def test_a_full_disk_leaves_a_recording_as_it_was():
    resource = pytest.importorskip("resource")
    model = record(ScriptedModel("One.", "Two. " * 2000), "paid.json")
    Agent(model=model).run("First?")
    before, usual = Path("paid.json").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 500, usual[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            model(OTHER)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        signal.signal(signal.SIGXFSZ, handler)
    assert Path("paid.json").read_bytes() == before
