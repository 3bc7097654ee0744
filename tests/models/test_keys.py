"""Keys that come in by a side door are hidden, or refused without being quoted."""

from pathlib import Path

import pytest

from agentlab import Agent, ModelError, connect, keys
from agentlab.keys import without_keys

KEY = "Zq7x9Lm2Pw4Rt6Vb8Nc0Hd1Kf3"


@pytest.fixture(autouse=True)
def no_keys_yet(monkeypatch):
    monkeypatch.setattr(keys, "_spellings", [])


@pytest.mark.parametrize(
    "line",
    [
        f"AGENTLAB_API_KEY={KEY}",
        f"ANTHROPIC_AUTH_TOKEN={KEY}",
        f"GROQ_API_KEY={KEY}",
        f"AGENTLAB_BASE_URL=http://me:{KEY}@localhost/v1",
        f"AGENTLAB_BASE_URL=http://{KEY}@localhost/v1",
        f"OPENAI_BASE_URL=http://localhost/v1?api-version=2024-10-21&api-key={KEY}",
        f"OPENAI_API_KEY={KEY}\nAGENTLAB_MODEL: broken",
    ],
)
def test_a_key_in_dotenv_is_hidden_whichever_model_is_used(line):
    Path(".env").write_text(line)
    connect("simulated")
    assert without_keys(f"{KEY} on 2024-10-21") == "[key] on 2024-10-21"


def test_a_key_in_the_environment_and_the_one_that_it_overrides(monkeypatch):
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}")
    monkeypatch.setenv("OPENAI_API_KEY", KEY[::-1])
    connect()
    assert without_keys(f"{KEY} {KEY[::-1]}") == "[key] [key]"


@pytest.mark.parametrize(
    "arguments",
    [
        {"spec": f"chat:tiny {KEY}"},
        {"spec": f"chat:tiny?key={KEY}"},
        {"spec": f"openai:sk-{KEY}"},
        {"spec": f"replay:sk-{KEY}"},
        {"spec": f"chat:{KEY}", "api_key": KEY},
        {"spec": "chat:tiny", "base_url": f"https://sk-{KEY}"},
        {"spec": "chat:tiny", "base_url": KEY},
        {"spec": "chat:tiny", "timeout": KEY},
    ],
)
def test_a_key_in_the_wrong_place_is_refused_and_not_quoted(arguments):
    with pytest.raises(ModelError) as raised:
        connect(**arguments)
    assert KEY[:8] not in str(raised.value)


@pytest.mark.parametrize(
    "name",
    [
        "hf.co/org/Task-Model-7B-GGUF:Q4_K_M",
        r"C:\My Models\llama-3.2.gguf",
        "ft:tiny:org::Ab12Cd34",
    ],
)
def test_an_odd_name_is_no_key(name):
    assert connect(f"chat:{name}").source.name == name


def test_a_key_in_the_query_is_sent_and_never_shown(server):
    server.serve({"error": f"Nothing at /v1?key={KEY}"}, status=404)
    model = connect("chat:tiny", base_url=f"{server.url}/v1?key={KEY}")
    run = Agent(model=model).run("Hi")
    assert server.paths == [f"/v1/chat/completions?key={KEY}"]
    assert "key=[key]" in run.stop.detail and KEY not in f"{run!r} {model!r} {vars(model)}"


def test_a_key_of_digits_does_not_spoil_the_reply(server):
    server.serve({"created": 1234567890, "choices": [{"message": {"content": "ok"}}]})
    model = connect("chat:tiny", base_url=server.url, api_key="12345678")
    assert Agent(model=model).run("Hi").answer == "ok"
