import json
import subprocess
import sys
from pathlib import Path

import pytest

from agentlab import LongTermMemory, Scratchpad
from helpers import scripted


@pytest.mark.parametrize("make", [Scratchpad, lambda: LongTermMemory("new/notes.json")])
def test_notes(make):
    store, value = make(), ["é"]
    assert store.recall("k") is None
    store.remember("k", value)
    value.append("changed later")
    with pytest.raises(ValueError, match="cannot be stored"):
        store.remember("k", {1, 2})
    assert store.recall("k") == ["é"]
    store.forget("k")
    store.forget("k")
    assert store.notes == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_opens(encoding):
    Path("notes.json").write_bytes('{\r\n  "name": "Zoë"\r\n}\r\n'.encode(encoding))
    LongTermMemory("notes.json").remember("city", "Pune")
    assert json.loads(Path("notes.json").read_bytes()) == {"name": "Zoë", "city": "Pune"}


@pytest.mark.parametrize("blank", [b"", b"\xef\xbb\xbf\r\n"])
def test_a_blank_file_holds_no_notes(blank):
    Path("notes.json").write_bytes(blank)
    assert LongTermMemory("notes.json").notes == {}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n"a": 1\n"b": 2}', "line 3"),
        (b"[1]", "one object"),
        (b"null", "one object"),
        (b'{"a": 1, "a": 2}', "twice"),
        (b'{"a": "Zo\xeb"}', "UTF-8"),
    ],
)
def test_a_damaged_file_is_reported_and_never_overwritten(data, cause):
    Path("notes.json").write_bytes(data)
    store = LongTermMemory("notes.json")
    agent = scripted("ok", memory=store)
    for use in (lambda: store.remember("k", 1), lambda: store.forget("a"), lambda: agent.run("Hi")):
        with pytest.raises(ValueError, match=cause):
            use()
    assert Path("notes.json").read_bytes() == data
    assert agent.memory.short_term.messages == []


def python(code):
    start = "from agentlab import LongTermMemory; store = LongTermMemory('notes.json')\n"
    return subprocess.Popen([sys.executable, "-c", start + code], stdout=subprocess.PIPE)


def test_two_writers_lose_nothing():
    writers = [python(f"for n in range(40): store.remember(f'{who}{{n}}', n)") for who in "ab"]
    for writer in writers:
        writer.communicate()
    assert LongTermMemory("notes.json").notes == {f"{who}{n}": n for who in "ab" for n in range(40)}


def test_a_writer_killed_mid_write_loses_nothing():
    store = LongTermMemory("notes.json")
    store.remember("kept", 1)
    stall = "import os, time; os.fsync = lambda file: (print(flush=True), time.sleep(60))\n"
    with python(stall + "store.remember('half', 2)") as writer:
        writer.stdout.readline()
        writer.kill()
    store.remember("after", 3)
    assert store.notes == {"kept": 1, "after": 3}
