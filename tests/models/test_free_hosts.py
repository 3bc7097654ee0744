"""OpenRouter, Groq and Gemini: their keys, and what the form offers from each."""

from dataclasses import replace
from pathlib import Path

import pytest

from agentlab import Agent, ModelError, connect
from agentlab.course.connecting.form import act
from agentlab.course.connecting.listing import offered
from agentlab.models.providers import PROVIDERS
from agentlab.records import source_of
from models.bodies import body

HOSTS = ["openrouter", "groq", "gemini"]
OWNERS = [*HOSTS, "openai", "anthropic", "agentlab"]
KEYS = {f"{owner.upper()}_API_KEY": f"Secret-of-{owner}-123" for owner in OWNERS}


@pytest.fixture(autouse=True)
def stand_in(server, monkeypatch):
    for host in HOSTS:
        monkeypatch.setitem(PROVIDERS, host, replace(PROVIDERS[host], base_url=f"{server.url}/v1"))


def write_settings(**settings):
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))


@pytest.mark.parametrize("host", HOSTS)
def test_a_host_gets_its_own_key_and_nothing_of_anothers(host, server, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "Secret-of-my-company")
    write_settings(AGENTLAB_MODEL=f"{host}:tiny", **KEYS)
    server.serve(body("chat", " ".join(KEYS.values())))
    assert Agent(model=connect()).run("Hi").answer == " ".join(["[key]"] * len(KEYS))
    [headers] = server.headers
    assert f"Bearer Secret-of-{host}-123" in headers and headers.count("Secret-of") == 1


@pytest.mark.parametrize("host", HOSTS)
def test_no_other_key_takes_the_place_of_a_missing_one(host):
    own = f"{host.upper()}_API_KEY"
    write_settings(AGENTLAB_MODEL=f"{host}:tiny", **KEYS | {own: ""})
    with pytest.raises(ModelError, match=own):
        connect()


def test_keys_alone_start_nothing_and_other_programs_settings_are_left_alone(server):
    write_settings(GROQ_BASE_URL="http://127.0.0.1:1", GEMINI_MODEL="theirs", **KEYS)
    assert source_of(connect()).kind == "simulated"
    assert source_of(connect("groq:tiny")).server in server.url


def test_openrouter_gives_the_context_length(server):
    server.pages["/v1/models"] = {"data": [{"id": "a/b:free", "context_length": 8000}]}
    assert connect("openrouter:a/b:free", api_key="k").limits.tokens == 6000


def test_only_free_models_that_call_tools_are_offered_from_openrouter():
    def model(name, price, *can):
        return {"id": name, "pricing": {"prompt": price}, "supported_parameters": list(can)}

    listed = [
        model("a/tools:free", "0", "tools"),
        model("a/plain:free", "0", "seed"),
        model("a/paid", "0.000001", "tools"),
        model("openrouter/auto", "-1", "tools"),
        model("openrouter/free", "0", "tools"),
    ]
    assert offered(listed, "openrouter") == ["openrouter/free", "a/tools:free"]


@pytest.mark.parametrize(
    ("host", "kept", "dropped"),
    [
        ("groq", "a/chat-20b llama-9", "whisper-large llama-prompt-guard-2 groq/compound a-tts"),
        ("gemini", "gemini-9-flash-lite gemini-9-flash", "gemini-embedding-1 veo-9 gemini-9-live"),
    ],
)
def test_a_list_that_does_not_say_is_judged_by_its_names(host, kept, dropped):
    prefix = "models/" if host == "gemini" else ""
    listed = [{"id": prefix + name} for name in f"{dropped} {kept}".split()]
    assert offered(listed, host) == kept.split()


def test_the_form_saves_a_timeout_and_refuses_a_bad_one(server):
    fields = {"provider": "groq", "name": "tiny", "address": f"{server.url}/v1", "key": "Key-12345"}
    assert "Timeout field" in act("save", fields | {"timeout": "soon"}).text
    assert not Path(".env").exists()
    for typed, seconds in [(" 240 ", 240), ("", 90)]:
        assert act("save", fields | {"timeout": typed}).kind == "good"
        assert connect().timeout == seconds
    assert Path(".env").read_text() == "AGENTLAB_MODEL=groq:tiny\nGROQ_API_KEY=Key-12345\n"


def test_the_form_does_not_begin_a_long_wait(server):
    server.serve({"error": {"message": "Please try again in 50s"}}, status=429)
    fields = {"provider": "groq", "name": "tiny", "address": f"{server.url}/v1", "key": "Key-12345"}
    assert "Press Test again in 50 seconds" in act("test", fields).text
