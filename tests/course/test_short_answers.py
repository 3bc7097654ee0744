import pytest

from agentlab.course.checking.exercise import Wrong
from agentlab.course.checking.short_answers import question
from agentlab.course.checks import judge


@pytest.mark.parametrize(
    ("exercise", "right", "wrong"),
    [
        (
            "03-damage",
            ["80 dollars", "$80", "80.00", 80.0, "about 80 US dollars", " 80\n"],
            ["80 cents", "80 or more", "80k", "-80", "180", "80 or 30", "not 80", 80.5],
        ),
        ("00-messages", ["5 messages", "Five messages.", "it is 5"], ["5 6", "15 messages", True]),
        ("05-crash", [LookupError, "a LookupError"], [KeyError]),
    ],
)
def test_a_short_answer_is_taken_as_people_write_it(exercise, right, wrong):
    assert [answer for answer in right if judge(exercise, answer).result != "right"] == []
    assert [answer for answer in wrong if judge(exercise, answer).result != "wrong"] == []


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (
            "execute",
            ["the executor", "The Executor.", "`execute`", "execute()", "the execute part"],
            ["the parser", "execute or parse", "not execute", "the", "", None],
        ),
        ("assistant", ["the assistant message", "'assistant'"], ["the tool message"]),
        (4, ["request 4", "the 4th request"], ["request 5"]),
    ],
)
def test_words_around_the_answer_do_not_matter(wanted, right, wrong):
    test = question([wanted], {}, "Look again.")
    for answer in right:
        test(answer)
    for answer in wrong:
        with pytest.raises(Wrong, match="Look again"):
            test(answer)
