"""Each model gets the window and the cut that suit it, and a local server is never sent more."""

import json
import re
from functools import partial

import pytest

from agentlab import Agent, Context, Message, ModelError, connect, tool
from agentlab.assembler import assemble
from agentlab.executor import observe
from agentlab.models import ScriptedModel, record
from agentlab.models.live import context_length
from agentlab.text_protocol import assemble_text
from agentlab.window import LEFT_OUT
from helpers import call, calling, echo
from models.bodies import body
from stored_samples import PAGES, read_pages

# The test server always counts 30 tokens, which looks like a cut.
pytestmark = pytest.mark.filterwarnings("ignore:tiny read fewer tokens")

ANSWERS = {
    "ollama": ("/api/ps", {"models": [{"name": "tiny:latest", "context_length": 8000}]}),
    "lmstudio": (
        "/api/v1/models",
        {"models": [{"key": "tiny", "loaded_instances": [{"config": {"context_length": 8000}}]}]},
    ),
    "chat llama.cpp": ("/props", {"default_generation_settings": {"n_ctx": 8000}}),
    "chat openrouter": ("/v1/models", {"data": [{"id": "tiny", "context_length": 8000}]}),
    "anthropic": ("/v1/models/tiny", {"max_input_tokens": 8000}),
}


def live(provider, server):
    url = server.url + ("" if provider == "anthropic" else "/v1")
    return connect(f"{provider}:tiny", base_url=url)


def ollama(server, length):
    """It lists the model only after the first request, as the real one does."""
    loaded = [{"name": "tiny:latest", "context_length": length}]
    server.pages["/api/ps"] = lambda: {"models": loaded if server.requests else []}
    return live("ollama", server)


def serve_pages(server):
    server.serve(*(body("chat", calls=[(f"c{n}", "page", {"number": n})]) for n in range(8)))
    server.serve(body("chat", "Read."))


def limit_of(model, **settings):
    agent = Agent(model=model, **settings)
    return next(agent.steps("Hi")).run.last_step.context.token_limit


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_server_is_asked_once_for_its_length(kind, server):
    path, server.pages[ANSWERS[kind][0]] = ANSWERS[kind]
    model = live(kind.split()[0], server)
    assert not server.asked
    assert [limit_of(model), limit_of(model), model.limits.result] == [6000, 6000, 4000]
    assert server.asked.count(path) == 1


@pytest.mark.parametrize(
    "said", [None, [], "/moved", {"default_generation_settings": {"n_ctx": "9"}}]
)
def test_a_server_that_will_not_say_gets_32000_tokens(said, server):
    server.pages = {"/props": said, "/moved": ANSWERS["chat llama.cpp"][1]}
    assert limit_of(live("chat", server)) == 32_000


def test_a_server_that_is_slow_to_say_is_not_waited_for(server, monkeypatch):
    monkeypatch.setattr(context_length, "ASK_SECONDS", 0.05)
    server.pages["/props"] = server.closing.wait
    assert limit_of(live("chat", server)) == 32_000


def test_only_the_simulated_and_scripted_models_get_the_small_window():
    models = [connect("simulated", on_text=len), ScriptedModel(), connect("relay"), lambda c: c]
    assert list(map(limit_of, models)) == [3000, 3000, 32_000, 32_000]


def test_a_function_takes_the_limits_of_the_model_that_it_calls():
    inner = ScriptedModel(*PAGES)
    run = read_pages(lambda context: inner(context))
    assert {step.context.token_limit for step in run.steps[1:]} == {3000}


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"assemble": assemble_text}, 32_000),
        ({"assemble": lambda *given: assemble(*given)}, 32_000),
        ({"assemble": partial(assemble_text, token_limit=500)}, 500),
        ({"context_limit": 500}, 500),
    ],
)
def test_the_default_reaches_other_assemblers_and_a_setting_wins(settings, limit):
    assert limit_of(connect("relay"), **settings) == limit


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"tools": [echo]}, 21_000),
        ({"tools": [tool(max_result=50)(echo)]}, 50),
        ({"tools": [echo], "execute": lambda call, tools: observe(call, "@" * 30_000)}, 21_000),
    ],
)
def test_a_result_is_cut_in_proportion(settings, shown):
    agent = Agent(model=lambda c: calling(call("echo", text="@" * 30_000)), max_steps=1, **settings)
    assert agent.run("Go").steps[0].observations[0].text.count("@") == shown


def test_a_hosted_model_keeps_its_whole_task(server):
    serve_pages(server)
    assert not read_pages(live("chat", server)).notices
    assert len(re.findall(r"Page \d", json.dumps(server.requests[-1]))) == 8


@pytest.mark.parametrize(
    ("text", "tokens"), [("7 ", 2), ("λ", 1), ("海", 1.5), ("ழ", 2), ("😀", 2)]
)
def test_ollama_is_sent_no_more_than_it_keeps_and_is_told_of_the_gap(text, tokens, server):
    def page(number: int):
        """Read a page."""
        return text * 3000

    serve_pages(server)
    agent = Agent(model=ollama(server, 4096), instructions=text * 300, tools=[page])
    assert agent.run("Read.").answer == "Read."
    sent = [json.dumps(request, ensure_ascii=False) for request in server.requests]
    assert max(each.count(text) for each in sent) * tokens < 3072
    assert LEFT_OUT.text in sent[-1]


def test_ollama_is_asked_again_once_the_model_has_loaded(server):
    serve_pages(server)
    run = read_pages(ollama(server, 32_768))
    assert run.steps[0].context.token_limit < 3072 < 24_000 < run.steps[1].context.token_limit
    assert not run.notices and len(server.asked) == 2


@pytest.mark.parametrize("limit", [None, 50_000])
@pytest.mark.parametrize(("length", "reason"), [(4096, "model_error"), (32_768, "answered")])
def test_a_request_that_ollama_would_cut_is_not_sent(length, reason, limit, server):
    server.serve(body("chat", "ok") | {"usage": None})
    run = Agent(model=ollama(server, length), context_limit=limit).run("1234567890" * 500)
    assert run.stop.reason == reason
    assert server.paths == ["/api/generate", *["/v1/chat/completions"] * (reason == "answered")]
    assert run.answer or "OLLAMA_CONTEXT_LENGTH" in run.stop.detail


def test_a_bare_call_is_refused_too_until_the_server_has_more_room(server):
    server.serve(body("chat", "ok") | {"usage": None})
    model, context = ollama(server, 4096), Context(messages=[Message("user", "7" * 5000)])
    with pytest.raises(ModelError, match="keeps 4,096"):
        model(context)
    ollama(server, 8192)
    assert model(context).text == "ok"


@pytest.mark.parametrize("length", [4096, 32_768])
def test_a_recording_replays_under_the_limits_that_it_was_made_with(length, server):
    serve_pages(server)
    first = read_pages(record(ollama(server, length), "pages.json"))
    asked, again = len(server.asked), read_pages(connect("replay:pages.json"))
    assert [step.context for step in again.steps] == [step.context for step in first.steps]
    assert (LEFT_OUT in again.last_step.context.messages) == (length == 4096)
    assert len(server.asked) == asked
