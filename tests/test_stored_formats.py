"""Whatever goes into a recording or long-term memory comes out again, and damage is refused."""

import contextlib
import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from agentlab import (
    Context,
    LongTermMemory,
    Message,
    ModelError,
    Reply,
    Run,
    ToolCall,
    connect,
    debug,
)
from agentlab.models import ScriptedModel, record
from helpers import FIXTURES

texts = st.text(max_size=12)
scalars = st.none() | st.booleans() | st.integers() | texts
values = st.recursive(
    scalars | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
replies = st.builds(Reply, texts, st.lists(st.builds(ToolCall, texts, texts, texts), max_size=2))
quick = settings(max_examples=40)


@contextlib.contextmanager
def new_file():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "file.json")


@quick
@given(st.dictionaries(texts, values, max_size=4))
def test_any_notes_come_back(notes):
    with new_file() as path:
        for key, value in notes.items():
            LongTermMemory(path).remember(key, value)
        assert LongTermMemory(path).notes == notes


@quick
@given(st.dictionaries(st.tuples(texts, texts), replies, min_size=1, max_size=4))
def test_any_exchanges_replay(exchanges):
    contexts = [Context(first, messages=[Message("user", second)]) for first, second in exchanges]
    with new_file() as path:
        recording = record(ScriptedModel(*exchanges.values()), path)
        assert [recording(context) for context in contexts] == list(exchanges.values())
        assert list(map(connect(f"replay:{path}"), contexts)) == list(exchanges.values())


def places(value):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in items:
        yield value, key
        if isinstance(inner, dict | list):
            yield from places(inner)


@settings(max_examples=300)
@given(st.sampled_from(["run", "recording"]), st.data(), scalars | st.just([]) | st.just({}))
def test_a_file_with_one_value_changed_works_or_is_refused_by_name(kind, data, value):
    stored = json.loads((FIXTURES / f"{kind}-v1.json").read_bytes())
    found = list(places(stored))
    holder, key = found[data.draw(st.integers(0, len(found) - 1))]
    holder[key] = value
    with new_file() as path:
        path.write_text(json.dumps(stored))
        try:
            opened = Run.load(path) if kind == "run" else connect(f"replay:{path}")
        except (ValueError, ModelError) as refusal:
            assert "file.json" in str(refusal)
        else:
            assert repr(debug(opened) if kind == "run" else opened)
