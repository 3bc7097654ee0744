"""Lesson 07's slider for the window."""

from agentlab.course.lessons.l07_the_assembler import WindowSlider


def test_the_window_slider_changes_what_is_known_and_the_plot():
    slider = WindowSlider()
    chart = slider.chart.value
    assert "I do not know" in slider.result.value
    slider.size.value = 40
    assert "I do not know" not in slider.result.value and slider.chart.value != chart
