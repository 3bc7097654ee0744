"""Each explorer, driven through its controls."""

import pytest

from agentlab.course.lessons.l02_tools.description_editor import (
    DescriptionEditor,
    DescriptionPreview,
)
from agentlab.course.lessons.l03_instructions.instructions_builder import InstructionsBuilder
from agentlab.course.lessons.l04_the_parser.parser_playground import ParserPlayground
from agentlab.course.lessons.l07_the_assembler.window_slider import WindowSlider
from agentlab.course.lessons.l08_stop.budget_sliders import BudgetSliders
from agentlab.views.output import WIDGET_TYPE

EXPLORERS = [
    BudgetSliders,
    CostExplorer,
    DescriptionEditor,
    DescriptionPreview,
    InstructionsBuilder,
    ParserPlayground,
    WindowSlider,
]


def test_the_description_editor_runs_the_model_on_what_is_typed():
    editor = DescriptionEditor()
    assert "2 of 4" in editor.result.value and "simulated" in editor.result.value
    editor.lookup.value, editor.fetch.value = "Price, pay.", "Where, shipped."
    assert "4 of 4" in editor.result.value
    editor.lookup.value = editor.fetch.value = ""
    assert "4 of 4" not in editor.result.value


def test_the_description_preview_shows_what_a_model_would_see_and_gives_no_score():
    preview = DescriptionPreview()
    cost = preview.result.value.partition(" tokens")[0]
    preview.fetch.value = "Get the <b>status</b> of an order."
    shown = preview.result.value
    assert "Get the &lt;b&gt;status" in shown and "Where is order A102?" in shown
    assert not shown.startswith(cost) and "of 4" not in shown
    assert DescriptionPreview().fetch.value == "Get order details."


def test_the_builder_follows_its_switches_boxes_and_slider():
    builder = InstructionsBuilder()
    for name, switch in builder.switches.items():
        switch.value = name == "rules"
    builder.boxes["rules"].value, builder.steps.value = "<b>One\n\nTwo", 10
    assert builder.instructions == "# Rules\n- <b>One\n- Two"
    assert "60 for the task" in builder.result.value and "&lt;b&gt;One" in builder.result.value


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


def test_the_window_slider_changes_what_is_known_and_the_plot():
    slider = WindowSlider()
    chart = slider.chart.value
    assert "I do not know" in slider.result.value
    slider.size.value = 40
    assert "I do not know" not in slider.result.value and slider.chart.value != chart


def test_each_budget_slider_can_end_the_run():
    sliders = BudgetSliders()
    assert "token_budget" in sliders.result.value
    sliders.tokens.value = 2000
    assert "Answered in 4 steps" in sliders.result.value
    sliders.cents.value = 5
    assert "cost_budget" in sliders.result.value
    sliders.steps.value = 1
    assert "step_budget" in sliders.result.value


@pytest.mark.parametrize("kind", EXPLORERS)
def test_a_saved_explorer_keeps_its_result(kind):
    explorer = kind()
    data, _ = explorer._repr_mimebundle_()
    assert WIDGET_TYPE in data and explorer.result.value in data["text/html"]
