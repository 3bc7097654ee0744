"""Two writers, a full disk, a read-only folder, and keys: for every kind of stored file."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock
import pytest

from agentlab import Agent, LongTermMemory, ModelError, Observation, Run, connect
from agentlab.keys import keep_secret, without_keys
from agentlab.models import ScriptedModel, record
from helpers import call, calling, scripted

KEY = "sk-Test/0123456789+abc"
posix = pytest.mark.skipif(os.name == "nt", reason="Windows has other rules for files.")


@posix
def test_two_savers_of_one_run_file_leave_it_whole():
    def keep_saving(answer):
        run = scripted(answer).run("Go")
        return {run.save("run.json") or Run.load("run.json").answer for _ in range(30)}

    answers = ["x" * 100_000, "y"]
    with ThreadPoolExecutor() as pool:
        assert set().union(*pool.map(keep_saving, answers)) <= set(answers)
    assert os.listdir() == ["run.json"]  # noqa: PTH208


def test_two_recorders_at_once_lose_nothing():
    def keep_recording(name):
        agent = Agent(model=record(ScriptedModel(*[name] * 15), "both.json"))
        for _ in range(15):
            agent.run(name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(keep_recording, "ab"))
    assert len(connect("replay:both.json").exchanges) == 30


def test_a_full_disk_leaves_the_old_file_and_no_draft(monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    scripted("Old.").run("Go").save("run.json")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*run\.json"):
        scripted("New.").run("Go").save("run.json")
    assert Run.load("run.json").answer == "Old." and len(list(Path().iterdir())) == 1


@posix
def test_saving_keeps_a_link_and_a_private_mode():
    Path("real.json").touch(0o600)
    Path("link.json").symlink_to("real.json")
    scripted("Hi.").run("Go").save("link.json")
    assert Run.load("real.json").answer == "Hi." and Path("real.json").stat().st_mode & 0o077 == 0


def test_notes_and_recordings_can_be_read_where_no_lock_can_be_made(monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    LongTermMemory("notes.json").remember("a", 1)
    Agent(model=record(ScriptedModel("Hi."), "hi.json")).run("Go")
    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    with pytest.raises(PermissionError):  # where we could write, a lock is a must
        LongTermMemory("notes.json").remember("b", 2)
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert LongTermMemory("notes.json").notes == {"a": 1}
    assert Agent(model=record(ScriptedModel(), "hi.json")).run("Go").answer == "Hi."


@pytest.mark.parametrize("padding", [0, 1975])
def test_a_key_reaches_no_result_transcript_or_file(padding):
    def fetch():
        """Fetch."""
        raise RuntimeError(f"{'.' * padding}{KEY} at ?key=sk-Test%2F0123456789%2Babc")

    def agent(model):
        return Agent(model=model, instructions=f"Use {KEY}.", tools=[fetch])

    keep_secret(KEY)
    script = ScriptedModel(calling(call("fetch")), "Sorry.")
    run = agent(record(script, "recording.json")).run(f"My key is {KEY}")
    run.save("run.json")
    texts = [Path(name).read_text("utf-8") for name in ("run.json", "recording.json")]
    assert not any(
        "sk-Test" in text for text in [*texts, repr(run), repr(run.steps[0].observations)]
    )
    assert agent(connect("replay:recording.json")).run(run.request).answer == "Sorry."


def test_a_key_from_your_own_part_or_the_environment_is_hidden_and_a_placeholder_is_not(
    monkeypatch,
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-environment-1")
    agent = scripted(calling(call("add")), "Sorry.")
    agent.execute = lambda call, tools: Observation(call.id, "Bad sk-from-the-environment-1")
    assert agent.run("Go").steps[0].observations[0].text == "Bad [key]"
    for placeholder in ("not-needed", "YOUR_API_KEY", "12345678"):
        keep_secret(placeholder)
        assert without_keys(placeholder) == placeholder


def test_a_miss_does_not_quote_half_of_a_key():
    keep_secret(key := "sk-Long" + "9" * 200)
    Agent(model=record(ScriptedModel("Hi."), "hi.json")).run("Use this")
    with pytest.raises(ModelError) as miss:
        Agent(model=connect("replay:hi.json")).run(f"Use {key}")
    assert "sk-Long" not in str(miss.value)


@posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(Path("pipe").read_bytes)
        scripted("Hi.").run("Go").save("pipe")
        assert b"agentlab-run" in reading.result() and Path("pipe").is_fifo()
