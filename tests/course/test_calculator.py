import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlab.course.calculator import work_out


@pytest.mark.parametrize(
    ("expression", "result"),
    [("137*42", 5754), (" 137 * 42 + 15", 5769), ("0.1+0.2", 0.3), ("-(7-10)/2", 1.5)],
)
def test_sums(expression, result):
    assert repr(work_out(expression)) == repr(result)


@pytest.mark.parametrize(
    "expression",
    [
        "9**9**9",
        "open('x')",
        "x",
        "True+1",
        "'a'*9",
        "1e308*10",
        "1j",
        "",
        "1\0",
        "(" * 150,
        "1+" * 200,
    ],
)
def test_anything_else_is_refused(expression):
    with pytest.raises(ValueError):
        work_out(expression)


@given(st.text("0123456789+-*/(). e_%,", max_size=30))
def test_any_text_gives_a_number_or_a_plain_error(expression):
    try:
        assert isinstance(work_out(expression), int | float)
    except (ValueError, ZeroDivisionError) as error:
        assert str(error)
