"""Lesson 08's sliders for the budget."""

from agentlab.course.lessons.l08_stop import BudgetSliders


def test_each_budget_slider_can_end_the_run():
    sliders = BudgetSliders()
    assert "token_budget" in sliders.result.value
    sliders.tokens.value = 2000
    assert "Answered in 4 steps" in sliders.result.value
    sliders.cents.value = 5
    assert "cost_budget" in sliders.result.value
    sliders.steps.value = 1
    assert "step_budget" in sliders.result.value
