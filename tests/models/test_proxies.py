"""The test server plays the proxy, and hears of every request that is sent to one."""

import os

import openai
import pytest

from agentlab import Agent, connect
from agentlab.course.lessons.l10_real_models import serve_recording
from agentlab.models.live.address import Address
from models.bodies import PROVIDERS, body, model_for

each_proxy = pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("http_proxy", "http"),
        ("HTTP_PROXY", "http"),
        ("HTTPS_PROXY", "socks5"),
        ("all_proxy", "socks5h"),
        ("ALL_PROXY", "http"),
        ("ALL_PROXY", "socks"),
    ],
)


@pytest.fixture(autouse=True)
def no_proxies_yet(monkeypatch):
    clean = {name: value for name, value in os.environ.items() if "_proxy" not in name.lower()}
    monkeypatch.setattr(os, "environ", clean)


@each_proxy
@pytest.mark.parametrize("api", PROVIDERS)
def test_a_model_on_this_computer_is_reached_directly(api, name, scheme, server):
    os.environ[name] = server.url.replace("http", scheme)
    server.serve(body(api, "ok"))
    assert Agent(model=model_for(api, server)).run("Hi").answer == "ok"
    assert server.paths[0].startswith("/v1/")  # a proxy is asked for the whole address


@each_proxy
def test_so_is_the_lessons_server_by_a_plain_sdk_client(name, scheme, server):
    os.environ[name] = server.url.replace("http", scheme)
    os.environ["NO_PROXY"] = "campus.invalid"
    messages = [{"role": "user", "content": "Say hello in five words."}]
    with openai.OpenAI(base_url=serve_recording("10-chat"), api_key="not needed") as client:
        assert client.chat.completions.create(model="smollm2-1.7b", messages=messages).choices
    assert server.paths == []
    assert Address("http://campus.invalid").is_behind_proxy is False
    assert Address(f"{'https' if 'S_' in name else 'http'}://far.invalid").is_behind_proxy


@pytest.mark.parametrize("host", ["LOCALHOST", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0"])
def test_the_names_of_this_computer(host):
    assert Address(f"http://{host}:8080/v1").is_this_computer
    assert not Address("http://localhost.far.invalid/v1").is_this_computer


def test_any_other_model_goes_through_the_proxy_and_a_failure_names_it(server):
    os.environ["http_proxy"] = server.url
    server.serve("", status=502)
    run = Agent(model=connect("chat:tiny", base_url="http://campus.invalid/v1")).run("Hi")
    assert server.paths[0] == "http://campus.invalid/v1/chat/completions"
    assert "add campus.invalid to NO_PROXY" in run.stop.detail


def test_a_proxy_that_the_sdk_cannot_use(server):
    os.environ["ALL_PROXY"] = server.url.replace("http", "socks")
    run = Agent(model=connect("chat:tiny", base_url="http://campus.invalid/v1")).run("Hi")
    assert run.stop.reason == "model_error" and "ALL_PROXY" in run.stop.detail
