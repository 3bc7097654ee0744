"""Each wire format, through its real SDK, against a server on loopback."""

import json
from functools import partial

import pytest

from agentlab import Agent, Context, Message, Run, tool
from agentlab.assembler import assemble
from agentlab.models.live import wire_request
from helpers import add, echo
from models.bodies import PROVIDERS, body, model_for

each_api = pytest.mark.parametrize("api", PROVIDERS)
SUM = ("c1", "add", {"a": 4, "b": 9})
CALL = '{"a": 4, "b": 9}'


def agent_for(api, server, **settings):
    return Agent(**{"model": model_for(api, server), "tools": [add, echo], **settings})


def sent(server, number=-1):
    return json.dumps(server.requests[number])


HISTORY = {
    "chat": [
        {"role": "system", "content": "Be kind."},
        {"role": "user", "content": "Sum?"},
        {
            "role": "assistant",
            "content": "",
            "reasoning_content": "secret",
            "tool_calls": [
                {"id": "c1", "type": "function", "function": {"name": "add", "arguments": CALL}}
            ],
        },
        {"role": "tool", "tool_call_id": "c1", "content": "13"},
    ],
    "responses": [
        {"role": "user", "content": "Sum?"},
        {"type": "reasoning", "id": "r", "encrypted_content": "secret"},
        {"type": "function_call", "id": "f", "call_id": "c1", "name": "add", "arguments": CALL},
        {"type": "function_call_output", "call_id": "c1", "output": "13"},
    ],
    "messages": [
        {"role": "user", "content": [{"type": "text", "text": "Sum?"}]},
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "", "signature": "secret"},
                {"type": "tool_use", "id": "c1", "name": "add", "input": {"a": 4, "b": 9}},
            ],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "13"}],
        },
    ],
}


@each_api
def test_a_round_trip(api, server):
    server.serve(body(api, calls=[SUM], thought="secret"), body(api, "13"))
    run = agent_for(api, server, instructions="Be kind.").run("Sum?")
    assert (run.answer, run.usage.input_tokens, run.usage.estimated) == ("13", 60, False)
    request = server.requests[1]
    assert request.get("messages", request.get("input")) == HISTORY[api]
    assert "Be kind." in sent(server) and "temperature" not in request
    run.save("run.json")
    step = Run.load("run.json").steps[1]
    assert wire_request(step.context, step.source) == request and step.reply.raw == body(api, "13")


@each_api
@pytest.mark.parametrize("finish", ["truncated", "refused"])
def test_an_unfinished_reply_runs_nothing_and_leaves_nothing_dangling(api, finish, server):
    server.serve(body(api, calls=[SUM], thought="secret", finish=finish), body(api, "ok"))
    agent = agent_for(api, server)
    assert agent.run("Sum?").stop.reason == finish
    assert agent.run("Again").answer == "ok"
    assert "c1" not in sent(server) and "secret" not in sent(server)


@each_api
def test_nonsense_goes_back_in_a_legal_form(api, server):
    calls = [("", "multi.add", {}), ("", "add", '{"a": 4,'), ("", "add", {"a": 1, "b": 1})]
    server.serve(body(api, calls=calls, thought="secret"), body(api), body(api, "ok"))
    assert agent_for(api, server).run("Half an emoji \ud83d").answer == "ok"
    assert [sent(server).count(f'"call_{n}"') for n in (1, 2, 3)] == [2, 2, 2]
    assert '"multi_add"' in sent(server) and "4," not in sent(server) and "null" not in sent(server)
    assert "Your reply was empty" in sent(server) and '"text": ""' not in sent(server)


def test_messages_puts_all_results_in_one_turn_before_any_text(server):
    server.serve(body("messages", calls=[SUM, ("c2", "add", {})]), body("messages", "ok"))
    agent = agent_for("messages", server, max_steps=1)
    agent.run("Sum?")
    agent.run("Well?")
    turn = server.requests[1]["messages"][-1]["content"]
    assert [(block["type"], block.get("is_error")) for block in turn] == [
        ("tool_result", None),
        ("tool_result", True),
        ("text", None),
    ]


@each_api
@pytest.mark.parametrize("other", PROVIDERS)
def test_reasoning_goes_only_to_the_model_that_made_it(api, other, server):
    server.serve(body(api, calls=[SUM], thought="secret"), body(api, "13"))
    server.serve(body(other, "ok"), body(api, "ok"))
    agent = agent_for(api, server)
    agent.run("Sum?")
    agent.model = model_for(other, server, name="another")
    assert agent.run("Again").answer == "ok"
    assert "secret" not in sent(server) and sent(server).count('"c1"') == 2
    agent.model = model_for(api, server)
    agent.run("And back")
    assert "secret" in sent(server)


@each_api
def test_reasoning_after_the_window_is_trimmed(api, server):
    for n in range(3):
        server.serve(body(api, calls=[(f"c{n}", "add", {"a": n, "b": 1})], thought=f"secret{n}"))
    server.serve(body(api, "ok"))
    agent_for(api, server, assemble=partial(assemble, token_limit=1)).run("Sum?")
    assert "secret0" in sent(server, 1) and "secret1" not in sent(server)
    assert sent(server).count('"c2"') == 2
    # Anthropic refuses thinking whose earlier messages have changed. The others need it kept.
    assert ("secret2" in sent(server)) == (api != "messages")


def test_chat_echoes_a_calls_signature_and_no_unknown_field(server):
    first = body("chat", calls=[SUM])
    first["choices"][0]["message"] |= {"reasoning": "private", "audio": {}}
    first["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"signature": "s"}
    server.serve(first, body("chat", "ok"))
    agent_for("chat", server).run("Sum?")
    echoed = server.requests[1]["messages"][1]
    assert set(echoed) == {"role", "content", "tool_calls"}
    assert echoed["tool_calls"][0]["extra_content"] == {"signature": "s"}


@pytest.mark.parametrize(
    ("message", "text", "arguments"),
    [
        ({"content": [{"type": "thinking"}, {"type": "text", "text": "4"}]}, "4", []),
        ({"tool_calls": [{"function": {"name": "ping"}}]}, "", [""]),
        ({"tool_calls": [{"function": {"name": "add", "arguments": {"a": 1}}}]}, "", [{"a": 1}]),
        ({"function_call": {"name": "ping", "arguments": "{}"}}, "", ["{}"]),
        ({"content": "Hi", "function_call": {"name": ""}, "refusal": ""}, "Hi", []),
    ],
)
def test_chat_as_compatible_servers_write_it(message, text, arguments, server):
    server.serve({"choices": [{"message": message, "finish_reason": ""}]})
    reply = model_for("chat", server)(Context(messages=[Message("user", "Hi")]))
    assert (reply.text, [c.arguments for c in reply.calls], reply.finish) == (
        text,
        arguments,
        "end",
    )


def test_a_refusal_keeps_its_reason(server):
    server.serve({"choices": [{"message": {"refusal": "Not that."}, "finish_reason": "stop"}]})
    assert agent_for("chat", server).run("Hi").stop.detail == "The model declined. Not that."


def test_a_reply_that_failed_its_schema_is_thrown_away(server):
    failed = body("messages", calls=[SUM]) | {"stop_reason": "schema_enforcement_failed"}
    server.serve(failed, body("messages", "ok"))
    run = agent_for("messages", server).run("Sum?")
    assert (run.steps[0].observations, run.answer) == ((), "ok")


def paged(limit: int = 10):
    """List."""


def tagged(tags: dict[str, int]):
    """Tag."""


@each_api
def test_strict_only_where_the_schema_allows(api, server):
    server.serve(body(api, "ok"))
    agent_for(api, server, tools=[add, paged, tagged]).run("Hi")
    strict = [each.get("function", each).get("strict") for each in server.requests[0]["tools"]]
    expected = {"chat": [None, None], "responses": [False, False], "messages": [True, None]}
    assert strict == [True, *expected[api]]


def test_messages_keeps_within_its_limit_on_strict_tools(server):
    server.serve(body("messages", "ok"))
    tools = [tool(paged).schema | {"name": f"tool{n}"} for n in range(30)]
    model_for("messages", server)(Context(messages=[Message("user", "Hi")], tools=tools))
    assert sent(server).count('"strict"') == 20


@pytest.mark.parametrize(("api", "field"), [("messages", "content"), ("responses", "output")])
def test_null_content_is_an_empty_reply(api, field, server):
    server.serve(body(api) | {field: None}, body(api, "Hello."))
    run = agent_for(api, server).run("Hi")
    assert "empty" in run.steps[0].decision.error and run.answer == "Hello."
