from hypothesis import given
from hypothesis import strategies as st

from agentlab import Memory, Message, ShortTermMemory, ToolCall
from agentlab.assembler import assemble
from agentlab.window import LEFT_OUT, window
from helpers import add, assert_paired

# A conversation is tasks, a task is steps, and a step is its number of calls.
shapes = st.lists(st.lists(st.integers(0, 3), max_size=5), min_size=1, max_size=4)


def conversation(shape):
    """Each request, and each step's messages, as a block."""
    for task, steps in enumerate(shape):
        yield [Message("user", f"task {task}")]
        for step, calls in enumerate(steps):
            ids = [f"{task}-{step}-{n}" for n in range(calls)]
            yield [
                Message("assistant", f"{task}-{step}", [ToolCall("add", {}, each) for each in ids]),
                *(Message("tool", "x" * 30, call_id=each) for each in ids),
            ]


@given(shapes, st.integers(-10, 400))
def test_the_window_keeps_its_promises(shape, limit):
    blocks = list(conversation(shape))
    messages = [message for block in blocks for message in block]
    must_stay = blocks[-1 - len(shape[-1])] + (blocks[-1] if shape[-1] else [])
    shown = window(messages, limit)
    kept = [message for message in shown if message is not LEFT_OUT]
    this_task = [message for block in blocks[-1 - len(shape[-1]) :] for message in block]
    assert (LEFT_OUT in shown) == any(message not in kept for message in this_task)
    assert kept[0].role == "user"
    assert_paired(kept)
    assert all(message in kept for message in must_stay)
    assert kept == [message for message in messages if message in kept]
    assert sum(m.tokens for m in shown) <= limit or kept == must_stay
    assert kept == messages or sum(m.tokens for m in messages) > limit


@given(shapes, st.integers(1, 12))
def test_short_term_memory_forgets_by_the_same_rules(shape, most):
    memory = ShortTermMemory(most)
    for block in conversation(shape):
        memory.add(*block)
        assert memory.messages[0].role == "user" and memory.messages[-len(block) :] == block
        assert len(memory.messages) <= max(most, len(block) + 1)
        assert_paired(memory.messages)


def test_the_newest_steps_are_the_ones_kept():
    messages = [message for block in conversation([[0], [0, 0, 0]]) for message in block]
    assert [m.text for m in window(messages, 3, lambda m: 1)] == ["task 1", "1-1", "1-2"]


def test_instructions_notes_and_tools_count_against_the_limit():
    memory = Memory()
    memory.scratchpad.remember("plan", ["a", 1])
    for block in conversation([[1]] * 30):
        memory.short_term.add(*block)
    context = assemble("Be kind.", {"add": add}, memory, token_limit=200)
    assert 160 < context.tokens <= 200
    assert context.system_text == 'Be kind.\n\nNotes:\n- plan: ["a", 1]'
