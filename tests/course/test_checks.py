import logging
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from agentlab import tool
from agentlab.course import check, your_model, yours_or_ours
from agentlab.course.checks import judge
from agentlab.course.lessons.l01_the_model.checks import chat


def shown(*arguments):
    InteractiveShell.instance()
    with capture_output() as captured:
        check(*arguments)
    return captured.outputs[0]


@pytest.mark.parametrize(("answer", "result"), [(..., "not started"), (4, "wrong"), ("5", "right")])
def test_the_result_is_in_the_outputs_metadata(answer, result):
    metadata = shown("00-messages", answer).metadata
    assert metadata == {"agentlab": {"exercise": "00-messages", "result": result}}


def test_a_wrong_answer_shows_input_expected_and_actual_as_text():
    html = shown("00-stock", lambda product: "<img src=x>").data["text/html"]
    assert "check_stock(&#x27;kettle&#x27;)" in html and "kettle: 4 in stock." in html
    assert "&lt;img" in html and "<img" not in html


@pytest.mark.parametrize("setting", ["AGENTLAB_STRICT", "NBGRADER_EXECUTION"])
@pytest.mark.parametrize("use", [shown, yours_or_ours])
@pytest.mark.parametrize("answer", [..., 4])
def test_nothing_falls_back_in_the_build_or_in_grading(setting, use, answer, monkeypatch):
    monkeypatch.setenv(setting, "1")
    with pytest.raises(AssertionError, match="00-messages"):
        use("00-messages", answer)


def test_later_cells_fall_back_and_say_so(capsys):
    def mine(model, history, text):
        return chat(model, history, text)

    assert yours_or_ours("01-chat", lambda *arguments: None) is chat
    assert "course's answer" in capsys.readouterr().out
    assert yours_or_ours("01-chat", mine) is mine


def spins(product):
    while True:
        print("again")


def swallows(product):
    while True:
        try:  # noqa: SIM105
            int(product)
        except:  # noqa: E722
            pass


def raises(product):
    """Look it up."""
    return {}[product]


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (spins, "never ends"),
        (swallows, "never ends"),
        (raises, "return {}[product]"),
        (tool(raises), "return {}[product]"),
        (lambda product: sys.exit(), "raised an error"),
        (lambda product: print(product), "`return` missing"),
        ("kettle: 4 in stock.", "no brackets"),
    ],
)
def test_code_that_goes_astray_gets_advice(function, advice):
    tracer = sys.gettrace()
    verdict = judge("00-stock", function)
    assert verdict.result == "wrong" and advice in verdict.message
    assert all(len(text) < 2000 for _, text in verdict.details) and sys.gettrace() is tracer


def test_an_unknown_exercise():
    with pytest.raises(ValueError, match="name comes first"):
        check(chat)


def test_warnings_and_logs_are_kept_with_prints_and_the_logger_works_afterwards(capsys):
    logger = logging.Logger("learner")

    def logs(product):
        if not logger.handlers:
            logger.addHandler(logging.StreamHandler())
        logger.warning("logged")
        print("printed")

    assert dict(judge("00-stock", logs).details)["You printed"] == "logged\nprinted"
    logger.warning("afterwards")
    assert capsys.readouterr() == ("", "afterwards\n")


@pytest.mark.parametrize(("spec", "kind"), [("simulated", "relay"), ("ollama:any", "live")])
def test_your_model_is_the_connected_one_or_else_the_relay(spec, kind, monkeypatch):
    monkeypatch.setenv("AGENTLAB_MODEL", spec)
    assert your_model().source.kind == kind
