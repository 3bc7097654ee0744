"""Lesson 01's cost explorer."""

import pytest

from agentlab.course.lessons.l01_the_model import CostExplorer


def test_the_cost_explorer_follows_its_sliders():
    explorer = CostExplorer()
    chart = explorer.chart.value
    explorer.steps.value, explorer.result_tokens.value, explorer.strong_steps.value = 2, 900, 1
    # Reading 1,000 and then 2,000 tokens, and writing 100 each time.
    assert explorer.costs(2) == pytest.approx({"strong": 0.02, "mix": 0.00875, "cheap": 0.002})
    assert "$0.020" in explorer.result.value and explorer.chart.value != chart
