"""A slow model in the live debugger: its words as they come, Stop, and what can go wrong."""

import threading

import pytest
from playwright.sync_api import expect

from browser.test_live import SETUP, button, paid, send
from models.events import chunk

pytestmark = pytest.mark.slow

PAY = {"index": 0, "id": "c1", "function": {"name": "note", "arguments": "{}"}}
HALF = [chunk(content="I will <b>pay</b>"), chunk(tool_calls=[PAY])]
WHOLE = [chunk(content="Hello."), chunk("stop")]
NOTE = """
def note():
    "Note a payment."
    paid.append("noted")
"""


@pytest.fixture(scope="module")
def notebook(lab):
    opened = lab.new(SETUP, NOTE)
    yield opened
    assert not opened.errors
    opened.close()


def live(notebook, server, spec="chat:tiny", more=""):
    model = f'connect("{spec}", base_url="{server.url}/v1"{more})'
    return notebook.run_cell(f"agent = Agent(model={model}, tools=[note])\ndebug(agent)")


def ask(debugger, text="Hello"):
    send(debugger, text)
    button(debugger, "Run on").click()


def test_words_appear_as_they_come_and_your_own_on_text_gets_them(notebook, server):
    gates = [threading.Event(), threading.Event()]

    def slowly():
        for piece, gate in zip(["One <b>", " two"], gates, strict=True):
            yield chunk(content=piece)
            gate.wait(60)
        yield chunk("stop")

    server.serve_stream(slowly())
    notebook.run_cell("heard = []\nmine = heard.append")
    debugger = live(notebook, server, more=", on_text=mine")
    ask(debugger)
    words = debugger.get_by_label("The reply so far")
    for so_far, gate in zip(["One <b>", "One <b> two"], gates, strict=True):
        expect(words).to_be_visible()
        expect(words).to_have_text(so_far)
        gate.set()
    expect(debugger.get_by_label("The answer")).to_have_text("One <b> two")
    expect(button(debugger, "Stop")).to_be_hidden()
    kept = notebook.run_cell("print(''.join(heard), agent.model.on_text is mine)")
    expect(kept).to_have_text("One <b> two True")


@pytest.mark.parametrize(("events", "status"), [([], "Waiting for tiny"), (HALF, "is writing")])
def test_stop_hangs_up_and_the_next_request_works(notebook, server, events, status):
    asked = threading.Event()

    def begun():
        asked.set()
        yield from events

    server.serve_stream(begun(), then="wait")
    server.serve_stream(WHOLE)
    debugger = live(notebook, server)
    ask(debugger)
    expect(debugger.locator(".al-working")).to_contain_text(status)
    assert asked.wait(30)
    button(debugger, "Stop").click()
    expect(debugger.locator(".al-banner")).to_contain_text("No answer: interrupted")
    assert server.hung_up.wait(30)
    expect(paid(notebook)).to_have_text("[]")
    ask(debugger, "Again")
    expect(debugger.get_by_label("The answer")).to_have_text("Hello.")
    assert [each["role"] for each in server.requests[1]["messages"]].count("assistant") == 0


def test_nothing_runs_from_a_stream_that_is_cut(notebook, server):
    server.serve_stream(HALF, then="drop")
    debugger = live(notebook, server)
    ask(debugger)
    expect(debugger.locator(".al-banner")).to_contain_text("No answer: model_error")
    expect(debugger).not_to_contain_text("I will")
    expect(paid(notebook)).to_have_text("[]")


def test_a_cut_prompt_is_reported_for_each_request_that_has_one(notebook, server):
    server.serve_stream([*WHOLE, chunk() | {"usage": {"prompt_tokens": 9, "completion_tokens": 2}}])
    debugger = live(notebook, server, "ollama:tiny")
    for number in (1, 2):
        ask(debugger, "word " * 1100)
        expect(debugger.locator(".al-session")).to_contain_text("seems to have cut the context")
        assert len(server.requests) == number


def test_a_rate_limit_is_counted_down_and_can_be_stopped(notebook, server):
    server.serve({"error": {"message": "Please try again in 3000s"}}, status=429)
    debugger = live(notebook, server)
    ask(debugger)
    expect(debugger).to_contain_text("Rate limit: trying tiny again in 29")
    button(debugger, "Stop").click()
    expect(button(debugger, "Stop")).to_be_hidden()
    assert len(server.requests) == 1
