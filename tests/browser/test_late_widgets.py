"""On a busy computer a widget can load later than anywidget allows. It must work all the same."""

import pytest
from playwright.sync_api import expect

from browser.test_live import button, send

pytestmark = pytest.mark.slow

NO_TIME_TO_LOAD = """() => {
    const usual = AbortSignal.timeout.bind(AbortSignal);
    const over = { addEventListener: (name, listener) => ((window.madeLate = true), listener()) };
    AbortSignal.timeout = (wait) => (wait === 2000 ? over : usual(wait));
}"""


@pytest.fixture
def notebook(lab):
    opened = lab.new(
        "from agentlab import *\n"
        "from agentlab.course.connecting import ConnectForm\n"
        "from agentlab.models import ScriptedModel\n"
        "agent = Agent(model=ScriptedModel('High tide is at noon.'))"
    )
    opened.page.evaluate(NO_TIME_TO_LOAD)
    yield opened
    was_late = opened.page.evaluate("window.madeLate")
    opened.close()
    assert was_late and not opened.errors


def test_a_live_debugger_hears_its_agent(notebook):
    debugger = notebook.run_cell("debug(agent)").locator(".al-root")
    send(debugger, "When is high tide?")
    button(debugger, "Run on").click()
    expect(debugger).to_contain_text("High tide is at noon.")


def test_a_change_made_while_it_loaded_is_not_lost(notebook):
    code = (
        "shown, other = debug(agent), debug(agent.run('When is high tide?'))\n"
        "display(shown)\n"
        "shown.data = other.data"
    )
    expect(notebook.run_cell(code).locator(".al-banner > b")).to_have_text("When is high tide?")


def test_the_form_hears_its_answer(notebook, tmp_path):
    form = notebook.run_cell(f"import os\nos.chdir({str(tmp_path)!r})\nConnectForm()")
    form.get_by_role("radio", name="Relay").check()
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("button", name="Save")).to_have_attribute("aria-disabled", "false")
    expect(form).to_contain_text("Saved")
