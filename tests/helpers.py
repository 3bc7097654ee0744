import json
from pathlib import Path

from agentlab import Agent, Reply, ToolCall, tool
from agentlab.models import ScriptedModel

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@tool
def echo(text: str) -> str:
    """Say it back."""
    return text


def call(name, call_id="", **arguments):
    return ToolCall(name, json.dumps(arguments), call_id)


def calling(*calls):
    return Reply(calls=list(calls))


def scripted(*replies, tools=(add, echo), **settings):
    return Agent(model=ScriptedModel(*replies), tools=tools, **settings)


def long_run(steps, **settings):
    replies = [calling(call("add", a=n, b=1)) for n in range(steps - 1)]
    return scripted(*replies, "done", max_steps=steps, **settings).run("Count.")


def assert_paired(messages):
    waiting = []
    for message in messages:
        if message.role == "tool":
            assert message.call_id == waiting.pop(0)
        else:
            assert not waiting
            waiting = [each.id for each in message.calls]
    assert not waiting
