"""Which calls are drawn as a diff, and its lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlab import ToolCall, keys
from agentlab.views.debugger.edits import edit_of


def lines(old, new):
    return ["".join(line) for line in edit_of(ToolCall("edit", {"old": old, "new": new}))["lines"]]


@pytest.mark.parametrize("end", ["", "_text", "_string", "_str", "Text", "String"])
def test_the_usual_names_make_an_edit(end):
    edit = edit_of(ToolCall("any", {"path": "a.py", f"old{end}": "a < b", f"new{end}": "a <= b"}))
    assert edit["others"] == '{"path": "a.py"}'
    assert edit["lines"] == [("-", "a <", "", " b"), ("+", "a <", "=", " b")]


@pytest.mark.parametrize(
    "arguments",
    [{"old": 1, "new": 2}, {"old": "a"}, {"old": "a", "new_str": "b"}, '["old"]', '{"old": "a", '],
)
def test_other_calls_do_not(arguments):
    assert edit_of(ToolCall("edit", arguments)) is None


def test_line_breaks_and_hidden_characters_show():
    assert lines("a\nb\n", "a\nc\n") == [" a", "-b", "+c"]
    assert lines("a\n", "a") == [" a", "-"] and lines("a\n", "") == ["-a"]
    assert lines("", "# a\rb\u202e") == ["+# a<U+000D>b<U+202E>"]


@given(*[st.lists(st.text("ab ", min_size=1, max_size=4), max_size=6)] * 2)
def test_the_diff_holds_both_texts(old, new):
    found = lines("\n".join(old), "\n".join(new))
    assert [line[1:] for line in found if line[0] != "+"] == old
    assert [line[1:] for line in found if line[0] != "-"] == new


def test_a_huge_edit_is_shown_whole():
    assert len(lines("a\n" * 5000, "a\n" * 5001)) == 10_001


def test_a_diff_shows_no_part_of_a_key(monkeypatch):
    monkeypatch.setattr(keys, "_spellings", ["made-up-key-1234"])
    assert lines("made-up-key-1234", "made-up-") == ["-[key]", "+made-up-"]
