"""Lesson 10's picture of the wire formats."""

from agentlab import Context, Message
from agentlab.course.lessons.l10_real_models import side_by_side


def test_each_format_shows_the_conversation_as_text():
    picture = side_by_side(Context("Be brief.", messages=[Message("user", "<b>Hello")]))
    assert picture.html.count("&lt;b&gt;Hello") == picture.text.count("<b>Hello") == 3
    assert picture.html.count("<td") == 3
