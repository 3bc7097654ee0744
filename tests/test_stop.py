import itertools

import pytest

from agentlab import Budget, Reply, hand_off
from agentlab.records import Usage
from helpers import add, call, calling, scripted

SAME = calling(call("add", a=1, b=1))
VARIED = [Reply(calls=[call("add", a=n, b=1)], usage=Usage(900, 100)) for n in range(5)]


@pytest.mark.parametrize(
    ("replies", "budget", "reason", "steps"),
    [
        ([SAME] * 5, None, "repeating", 3),
        ([SAME, SAME, VARIED[3], SAME, "ok"], None, "answered", 5),
        ([calling(*SAME.calls * 3), "ok"], None, "answered", 2),
        (["", calling(call("nope")), calling(call("add"))], None, "handoff", 3),
        (["", "", calling(call("nope"), *SAME.calls), "", "ok"], None, "answered", 5),
        ([calling(call("hand_off", reason="angry"))], None, "handoff", 1),
        ([calling(call("hand_off")), "ok"], None, "answered", 2),
        (VARIED, Budget(tokens=2000), "token_budget", 2),
        (VARIED, Budget(cost=0.005, input_price=1, output_price=10), "cost_budget", 3),
        (VARIED, Budget(seconds=0), "time_budget", 1),
        (["ok"], Budget(tokens=1), "answered", 1),
    ],
)
def test_each_rule(replies, budget, reason, steps):
    run = scripted(*replies, tools=[add, hand_off], budget=budget).run("Go")
    assert (run.stop.reason, len(run.steps)) == (reason, steps)
    assert reason == "answered" or (run.answer is None and run.stop.detail)


def test_polling_with_new_results_is_not_repeating():
    numbers = itertools.count()

    def poll() -> int:
        """Poll."""
        return next(numbers)

    assert scripted(*[calling(call("poll"))] * 4, "ok", tools=[poll]).run("Go").answer == "ok"


@pytest.mark.parametrize("settings", [{"cost": 1}, {"tokens": -1}, {"seconds": "5"}])
def test_a_budget_that_could_not_work_is_refused(settings):
    with pytest.raises(ValueError, match="Budget"):
        Budget(**settings)
