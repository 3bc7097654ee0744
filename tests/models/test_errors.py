import sys
from pathlib import Path

import pytest

import lab
from agentlab import Agent, ModelError, connect, debug
from agentlab.models import live, record
from models.bodies import PROVIDERS, body, model_for

KEY = "sk-test-0123456789"


def error(message, **fields):
    return {"error": {"message": message, **fields}}


def detail(model):
    run = Agent(model=model).run("Hi")
    assert run.stop.reason == "model_error" and len(run.stop.detail) < 500
    return run.stop.detail


@pytest.mark.parametrize("api", PROVIDERS)
@pytest.mark.parametrize(
    ("status", "reply", "advice"),
    [
        (401, {"detail": "Unauthorized"}, "key is missing or wrong"),
        (400, [error("API key not valid.")], "key is missing or wrong"),
        (404, error("model 'tiny' not found"), "no model named tiny"),
        (400, error("The requested model 'tiny' does not exist."), "no model named tiny"),
        (404, error("model: tiny", type="not_found_error"), "no model named tiny"),
        (429, error("You exceeded your quota", code="insufficient_quota"), "no credit"),
        (400, error("Your credit balance is too low"), "no credit"),
        (402, {"error": "Pay up"}, "no credit"),
        (429, error("Slow down"), "Wait a minute"),
        (200, error("Busy upstream", code=429), "Wait a minute"),
        (400, error("prompt is too long: 9 > 8"), "context is too long"),
        (400, error("Too big", code="context_length_exceeded"), "context is too long"),
        (400, error("tiny does not support tools"), "cannot call tools"),
        (500, error("tools param requires --jinja flag"), "cannot call tools"),
        (400, error("Bad call", code="tool_use_failed"), "set-up is fine"),
        (400, error("Odd " * 999), "said: Odd"),
        (404, "404 page not found", "base_url"),
        (200, "<!DOCTYPE html><p>Log in to the wifi", "web page"),
        (502, "<html>Bad gateway</html>", "Try again in a minute"),
        (200, '{"choices": [', "not a model's reply"),
        (200, {"choices": []}, "not a model's reply"),
        (200, [], "not a model's reply"),
    ],
)
def test_each_failure_says_what_to_do(api, status, reply, advice, server):
    server.serve(reply, status=status)
    assert advice in detail(model_for(api, server))


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("responses", {"status": "failed", "output": []}),
        ("chat", {"choices": [{"finish_reason": "error", "message": {"content": "Half"}}]}),
    ],
)
def test_a_failure_inside_a_success_is_no_answer(api, reply, server):
    server.serve(reply)
    assert "said:" in detail(model_for(api, server))


def test_a_passing_failure_is_retried(server):
    server.serve(error("Busy"), status=503)
    server.serve(body("chat", "ok"))
    assert Agent(model=model_for("chat", server)).run("Hi").answer == "ok"


def test_a_server_that_is_not_running():
    model = connect("ollama:tiny", base_url=f"http://127.0.0.1:{lab.free_port()}/v1")
    assert "ollama serve" in detail(model)


@pytest.mark.parametrize("api", PROVIDERS)
def test_a_model_that_hangs_shows_progress_then_times_out(api, server, monkeypatch, capsys):
    monkeypatch.setattr(live, "QUIET_SECONDS", 0)
    server.delay = 60
    server.serve(body(api, "late"))
    assert "did not reply within 0.3 seconds" in detail(model_for(api, server, timeout=0.3))
    assert "Waiting for tiny" in "".join(capsys.readouterr())


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with pytest.raises(ModelError, match="pip install anthropic"):
        connect("anthropic:tiny", api_key=KEY)


def test_a_key_that_the_server_escaped_is_hidden_too(server):
    server.serve('{"error": {"message": "Bad key: FAKEabc\\/def123456"}}', status=401)
    assert "Bad key: [key]" in detail(model_for("chat", server, api_key="FAKEabc/def123456"))


@pytest.mark.parametrize("api", PROVIDERS)
def test_no_key_reaches_a_run_a_recording_or_a_view(api, server):
    server.serve(body(api, f"Your key is {KEY}"))
    server.serve(error(f"Wrong: {KEY}, or sk-test-01***89, or ab12***yz"), status=401)
    server.url = server.url.replace("//", "//me:hunter22@")
    agent = Agent(model=record(model_for(api, server, api_key=KEY), "recording.json"))
    seen = repr(agent.model)
    for run in (agent.run("Hi"), agent.run("Again")):
        run.save("run.json")
        seen += str(run) + debug(run).data + Path("run.json").read_text("utf-8")
    seen += Path("recording.json").read_text("utf-8")
    assert "[key]" in seen and not any(secret in seen for secret in ("sk-test", "ab12", "hunter22"))
