import json
import re

import pytest

from agentlab import Agent, Context, Memory, Reply
from agentlab.text_protocol import EXAMPLES, assemble_text, parse_text
from agentlab.tools.strict_schema import allows_strict
from helpers import add, call, calling, echo, scripted
from models.bodies import PROVIDERS, body, model_for

ADD = '{"name": "add", "arguments": {"a": 4, "b": 9}}'
FINISH = '{"name": "finish", "arguments": {"answer": "13"}}'
PARTS = {"assemble": assemble_text, "parse": parse_text}


@pytest.mark.parametrize("api", PROVIDERS)
def test_a_run_sends_no_native_tools(api, server):
    server.serve(body(api, f"```json\n{ADD}\n```"), body(api, FINISH))
    assert Agent(model=model_for(api, server), tools=[add], **PARTS).run("Sum?").answer == "13"
    request = json.dumps(server.requests[1])
    assert "Result of add: 13" in request and "add(a: integer, b: integer)" in request
    assert "json_schema" in request and not re.search('"tools"|tool_call|tool_use|call_id', request)


@pytest.mark.parametrize(
    "text",
    [
        *("13", "", f"{ADD}\n{ADD}", f"[{ADD}]", f"Sure! {ADD}", '{"arguments": {}}'),
        '{"name": "add", "arguments": {}, "observation": "13"}',
        '{"name": "finish", "arguments": {"answer": " "}}',
        '{"name": "finish", "arguments": "13"}',
        '{"name": "sum", "arguments": {}}',
        '{"name": "add", "arguments": "{}"}',
    ],
)
def test_anything_but_one_clean_action_goes_back(text):
    decision = parse_text(Reply(text), Context(tools=[add.schema]))
    assert decision.answer is None and (decision.error or decision.calls[0].error)


def test_the_worked_examples_follow_the_protocol():
    for action in re.findall(r"You: (.*)", "\n".join(EXAMPLES)):
        context = Context(tools=[{"name": json.loads(action)["name"]}])
        decision = parse_text(Reply(action), context)
        assert decision.answer or decision.calls[0].error is None


def test_the_schema_is_strict_and_optional():
    tools = {"add": add, "echo": echo}
    schema = assemble_text("", tools, Memory()).output_schema
    assert allows_strict(schema) and schema["properties"]["name"]["enum"] == [*tools, "finish"]
    plain = assemble_text("", tools, Memory(), examples=(), constrain=False)
    assert plain.output_schema is None and "Example" not in plain.instructions


def test_native_history_is_shown_as_actions():
    agent = scripted(calling(call("add", a=4, b=9)), "13", FINISH)
    agent.run("Sum?")
    agent.assemble, agent.parse = assemble_text, parse_text
    assert agent.run("Again").steps[0].context.messages[1].text == ADD


def test_a_rejected_action_is_shown_again_as_it_was_written():
    action = '{"name": "cancel", "arguments": {"id": "A1"}}'
    run = scripted(action, assemble=assemble_text, parse=parse_text).run("Go")
    assert run.trace[1].context.messages[1].text == action
