"""Lesson 09's own loop, with the record-keeping that the lesson supplies."""

import itertools

from agentlab import Budget, Run
from agentlab.course.lessons.l09_the_loop import record_keeping
from agentlab.course.lessons.l09_the_loop.checks import my_loop, take_step
from helpers import call, calling, scripted


def test_a_budget_of_seconds_ends_it(monkeypatch):
    monkeypatch.setattr(record_keeping, "perf_counter", itertools.count(0, 10).__next__)
    replies = [calling(call("add", f"id{n}", a=n, b=1)) for n in range(9)]
    run = my_loop(scripted(*replies, budget=Budget(seconds=25)), "Go", take_step)
    assert (run.stop.reason, len(run.steps), run.seconds) == ("time_budget", 3, 30)
    run.save("run.json")
    assert Run.load("run.json").seconds == 30
