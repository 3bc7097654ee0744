"""The course's answers to lesson 21's exercises."""

from collections.abc import Callable
from typing import Any

from agentlab.agent import Agent
from agentlab.executor import execute
from agentlab.records import Message, Observation, ToolCall
from agentlab.run import Run
from agentlab.tools import Tool


def delegate(make_agent: Callable[[], Any], request: str) -> Any:
    run = make_agent().run(request)
    if run.answer is None:
        raise ValueError(f"The worker gave no answer: {run.stop.reason}.")
    return run.answer


def brief(messages: list[Message], request: str) -> str:
    said = [message.text for message in messages if message.role == "user"]
    return "\n".join(["The user said:", *said, "Do only this part:", request])


def capped(call: ToolCall, tools: dict[str, Tool], started: list[str], most: int) -> Observation:
    if call.name == "ask_worker" and call.id not in started:
        if len(started) >= most:
            return Observation(call.id, "No workers are left. Answer with what you have.", "error")
        started.append(call.id)
    return execute(call, tools)


def pass_on(messages: list[Message], specialist: Agent) -> Run:
    last = max(i for i, message in enumerate(messages) if message.role == "user")
    specialist.memory.short_term.add(*messages[:last])
    return specialist.run(messages[last].text)
