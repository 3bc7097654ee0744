"""A snapshot shares its messages with the others, and must still never change."""

import contextlib
import copy
import json
import pickle
from dataclasses import asdict, replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from agentlab import Context, Memory, Message, Run
from agentlab.history import History, frozen, last_request
from agentlab.records import Usage
from agentlab.text_protocol import assemble_text
from helpers import long_run, scripted

CHANGES = [
    "m.append(new)",
    "m += [new, new]",
    "m.insert(0, new)",
    "m[0] = new",
    "m[1:] = [new]",
    "del m[0]",
    "m.pop()",
    "m.remove(m[0])",
    "m.clear()",
    "m.reverse()",
    "m.sort(key=lambda message: message.role)",
    "m *= 0",
    "copy.copy(m).append(new)",
    "frozen(other := copy.copy(m)); other.append(new); frozen(other)",
    "m = pickle.loads(pickle.dumps(m))",
]


@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.sampled_from(["user", "tool"]))))
def test_no_change_to_the_list_reaches_an_earlier_snapshot(changes):
    names, taken = {"m": History(), "copy": copy, "pickle": pickle, "frozen": frozen}, []
    for number, (change, role) in enumerate(changes):
        names["new"] = Message(role, str(number))
        with contextlib.suppress(IndexError):
            exec(change, names)
        taken.append((frozen(names["m"]), tuple(names["m"])))
        assert last_request(names["m"]) == last_request(list(names["m"]))
    for snapshot, copied in taken:
        assert (tuple(snapshot), len(snapshot)) == (copied, len(copied))
        assert (snapshot[-2:], snapshot[::-1]) == (copied[-2:], copied[::-1])


def test_a_snapshots_messages_are_read_as_a_plain_tuple():
    run = long_run(2)
    assert Context(messages=run.steps[0].memory.messages) == Context(
        messages=run.steps[1].context.messages
    )
    assert json.loads(json.dumps(asdict(run)))["memory_at_start"]["messages"][0]["text"] == "Count."


def test_a_plain_list_can_be_put_in_its_place():
    memory, mine = Memory(), [Message("user", "Earlier"), Message("assistant", "Yes.")]
    memory.short_term.messages = mine
    run = scripted("Hi.", memory=memory).run("Hello")
    assert len(mine) == 4
    mine.clear()
    assert len(run.steps[0].memory.messages) == 4


def test_the_steps_of_a_run_share_one_list_in_memory_and_after_loading():
    run = long_run(30)
    run.save("run.json")
    for each in (run, Run.load("run.json")):
        assert len({id(step.memory.history.shared) for step in each.steps}) == 1


def test_a_snapshot_is_one_range_even_if_the_assembler_rewrites_messages():
    long_run(30, assemble=assemble_text).save("run.json")
    trace = json.loads(Path("run.json").read_bytes())["run"]["trace"]
    assert {len(step["memory"]["messages"]) for step in trace} == {1}


def test_the_totals_follow_the_steps_as_they_fill_in():
    agent = scripted(*[step.reply for step in long_run(4).steps])
    for event in agent.steps("Count."):
        run = event.run
        assert run.usage == sum((step.usage for step in run.trace), Usage())
    assert replace(run, trace=run.trace[:1]).usage == run.trace[0].usage
    del run.steps[0]
    assert run.usage == sum((step.usage for step in run.trace), Usage())
