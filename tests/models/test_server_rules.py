"""What particular servers demand or do, beyond the wire format."""

import enum
import json
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field

from agentlab import Agent, Context, Message, Run, ToolCall, connect, tool
from agentlab.models.live import wire_request
from agentlab.records import Source
from helpers import add
from models.bodies import PROVIDERS, body, model_for

HI = Context(messages=[Message("user", "Hi")])
STEP = [
    Message("user", "Sum?"),
    Message("assistant", calls=[ToolCall("add", {}, "call_1"), ToolCall("add", {}, "a1b2c3d4e")]),
    Message("tool", "1", call_id="call_1"),
    Message("tool", "2", call_id="a1b2c3d4e"),
]


def written(messages, name="tiny", server=""):
    return wire_request(Context(messages=messages), Source("live", name, "chat", server))[
        "messages"
    ]


def test_a_users_message_follows_only_an_assistants():
    later = [Message("assistant"), Message("feedback", "Empty."), Message("user", "Well?")]
    assert written(STEP + later)[4:] == [
        {"role": "assistant", "content": "(no reply)"},
        {"role": "user", "content": "Empty.\n\nWell?"},
    ]


def test_ollama_takes_any_order():
    context = Context(messages=[*STEP, Message("user", "Well?")])
    assert len(wire_request(context, Source("live", "tiny", "ollama"))["messages"]) == 5


@pytest.mark.parametrize("api", PROVIDERS)
def test_a_server_gets_its_own_ids_back_and_no_other_server_does(api, server):
    for a in (1, 2):
        server.serve(body(api, calls=[("functions.add:0", "add", {"a": a, "b": 1})]))
    server.serve(body(api, "ok"))
    agent = Agent(model=model_for(api, server), tools=[add])
    run = agent.run("Sum?")
    assert [step.decision.calls[0].id for step in run.steps[:2]] == ["call_1", "call_2"]
    sent = json.dumps(server.requests[2])
    assert sent.count('"functions.add:0"') == sent.count('"call_2"') == 2  # a repeat is not kept
    run.save("run.json")
    step = Run.load("run.json").steps[2]
    assert wire_request(step.context, step.source) == server.requests[2]
    agent.model = model_for(api, server, name="another")
    agent.run("Again")
    assert "functions.add" not in json.dumps(server.requests[3])


@pytest.mark.parametrize(("name", "host"), [("Devstral-Small", ""), ("tiny", "api.mistral.ai")])
def test_mistrals_ids_are_nine_letters_or_digits(name, host):
    _, calling, *results = written(STEP, name, host)
    first, second = (call["id"] for call in calling["tool_calls"])
    assert (len(first), first.isalnum(), second) == (9, True, "a1b2c3d4e")
    assert [result["tool_call_id"] for result in results] == [first, second]


def test_a_step_that_gemini_did_not_write_gets_the_stand_in_signature():
    first, second = written(STEP, server="generativelanguage.googleapis.com")[1]["tool_calls"]
    assert "skip_thought" in json.dumps(first["extra_content"]) and "extra_content" not in second
    assert "extra_content" not in json.dumps(written(STEP))


def test_ollama_sees_its_reasoning_again(server):
    first = body("chat", calls=[("c1", "add", {"a": 1, "b": 1})])
    first["choices"][0]["message"]["reasoning"] = "Add first."
    server.serve(first, body("chat", "ok"))
    Agent(model=connect("ollama:tiny", base_url=server.url), tools=[add]).run("Sum?")
    assert server.requests[1]["messages"][1]["reasoning"] == "Add first."


@pytest.mark.parametrize("message", [{}, {"message": {"content": "Half of a"}}])
def test_geminis_filter(message, server):
    server.serve({"choices": [{"finish_reason": "content_filter: RECITATION", **message}]})
    stop = Agent(model=model_for("chat", server)).run("Sing").stop
    assert stop.reason == "refused" and "recitation" in stop.detail


def test_geminis_broken_call(server):
    server.serve({"choices": [{"finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}]})
    run = Agent(model=model_for("chat", server)).run("Hi")
    assert run.stop.reason == "handoff" and "could not be read" in run.steps[0].decision.error


@pytest.mark.parametrize("listed", [{"completion_tokens": 5}, {}])
def test_thinking_that_is_counted_only_in_the_total(listed, server):
    usage = {"prompt_tokens": 30, "total_tokens": 900, **listed}
    server.serve(body("chat", "ok") | {"usage": usage})
    assert model_for("chat", server)(HI).usage.output_tokens == 870


def test_commentary_is_no_part_of_the_answer_but_goes_back(server):
    [working], [final] = (body("responses", text)["output"] for text in ("Let me see.", "Four."))
    output = [working | {"phase": "commentary"}, final | {"phase": "final_answer"}]
    server.serve(body("responses") | {"output": output})
    agent = Agent(model=model_for("responses", server))
    assert agent.run("Sum?").answer == "Four."
    agent.run("Sure?")
    assert server.requests[1]["input"][1:3] == output


class Size(enum.Enum):
    SMALL = "small"
    LARGE = "large"


class Box(BaseModel):
    kind: Literal["box"]
    const: Size


class Bag(BaseModel):
    kind: Literal["bag"]


class Folder(BaseModel):
    inside: list["Folder"]


def parameters_sent(function):
    context = Context(tools=[tool(function).schema])
    before = json.dumps(context.tools)
    request = wire_request(context, Source("live", "tiny", "ollama"))
    assert json.dumps(context.tools) == before
    return request["tools"][0]["function"]["parameters"]


def test_a_tools_schema_uses_only_keywords_that_ollama_keeps():
    def pack(size: Size | None, items: list[Annotated[Box | Bag, Field(discriminator="kind")]]):
        """Pack."""

    sent = parameters_sent(pack)
    assert "$" not in json.dumps(sent)
    assert sent["properties"]["size"]["anyOf"][0]["enum"] == ["small", "large"]
    box, bag = (shape["properties"] for shape in sent["properties"]["items"]["items"]["anyOf"])
    assert (box["const"]["enum"], bag["kind"]["enum"]) == (["small", "large"], ["bag"])


def test_a_shape_that_holds_itself_keeps_its_definition():
    def walk(top: Folder):
        """Walk."""

    sent = parameters_sent(walk)
    assert sent["properties"]["top"]["properties"]["inside"]["items"] == {"$ref": "#/$defs/Folder"}
    assert "Folder" in sent["$defs"]


@pytest.mark.parametrize(
    ("provider", "text", "read", "advice"),
    [
        ("ollama", "calm sea " * 2500, 4096, "OLLAMA_CONTEXT_LENGTH"),
        ("ollama", "1,2,3\n" * 1200, 4096, "OLLAMA_CONTEXT_LENGTH"),
        ("lmstudio", "海" * 9000, 4096, "Context Length"),
        ("ollama", "international " * 3000, 3030, None),
        ("ollama", "спокойное море " * 1000, 3000, None),
        ("ollama", "-" * 40_000, 700, None),
        ("chat", "calm sea " * 2500, 4096, None),
    ],
    ids=range(7),
)
def test_a_prompt_that_the_server_cut(provider, text, read, advice, server, recwarn):
    server.serve(body("chat", "ok") | {"usage": {"prompt_tokens": read, "completion_tokens": 1}})
    model = connect(f"{provider}:tiny", base_url=server.url)  # which does not say what it keeps
    assert Agent(model=model, context_limit=50_000).run(text).answer == "ok"
    warned = [str(each.message) for each in recwarn if each.category is UserWarning]
    assert [advice in message for message in warned] == ([True] if advice else [])
