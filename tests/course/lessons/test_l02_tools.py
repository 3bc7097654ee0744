"""Lesson 02's preview of two descriptions."""

from agentlab.course.lessons.l02_tools import DescriptionPreview


def test_the_description_preview_shows_what_a_model_would_see_and_gives_no_score():
    preview = DescriptionPreview()
    cost = preview.result.value.partition(" tokens")[0]
    preview.fetch.value = "Get the <b>status</b> of an order."
    shown = preview.result.value
    assert "Get the &lt;b&gt;status" in shown and "Where is order A102?" in shown
    assert not shown.startswith(cost) and "of 4" not in shown
    assert DescriptionPreview().fetch.value == "Get order details."
