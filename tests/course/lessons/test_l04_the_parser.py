"""Lesson 04's playground."""

import pytest

from agentlab.course.lessons.l04_the_parser import ParserPlayground


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('{"name": "get_refund_policy", "arguments": {}}', "would run"),
        ('{"name": "finish", "arguments": {"answer": "<i>"}}', "&lt;i&gt;"),
        ('{"name": "track", "arguments": {}}', "no tool named"),
        ("[" * 100_000, "Rejected"),
        ("", "Rejected"),
    ],
    ids=range(5),
)
def test_the_playground_shows_the_parsers_decision(reply, shown):
    playground = ParserPlayground()
    playground.reply.value = reply
    assert shown in playground.result.value
