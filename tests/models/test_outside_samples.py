"""Replies that other projects recorded. They are not ours to ship: WIRE_SAMPLES names a folder
with wire/API/*.json and faults.json, and without it these tests are not collected."""

import json
import os
from pathlib import Path

import pytest

from agentlab import Agent, Context, Message, ModelError
from models.bodies import body, model_for

FOLDER = Path(os.environ["WIRE_SAMPLES"]).resolve()
SAMPLES = sorted(FOLDER.glob("wire/*/*.json"))
FAULTS = json.loads((FOLDER / "faults.json").read_bytes())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_sample(path, server):
    sample = json.loads(path.read_bytes())
    expected, context = sample["expect"], Context(messages=[Message("user", "Hi")])
    server.serve(sample["body"], status=sample["status"])
    model = model_for(path.parent.name, server)
    if "tool_use_failed" in str(sample["body"]):  # the model's mistake, so it goes back to it
        reply = model(context)
        assert (reply.finish, reply.calls, reply.raw) == ("unreadable", (), sample["body"])
        return
    if expected["outcome"] == "error":
        with pytest.raises(ModelError) as raised:
            model(context)
        assert expected["error_contains"] in str(raised.value)
        return
    reply = model(context)
    finished = "tool_calls" if reply.calls else "end"
    outcome = {"end": finished, "truncated": "truncated", "refused": "refusal"}[reply.finish]
    assert (outcome, reply.text) == (expected["outcome"], expected["text"])
    if outcome == "tool_calls":
        calls = [(call.name, json.loads(call.arguments_text or "{}")) for call in reply.calls]
        assert calls == [(call["name"], call["arguments"]) for call in expected["calls"]]
    counts = sample["body"]["usage"]
    cached = sum(counts.get(f"cache_{how}_input_tokens") or 0 for how in ("read", "creation"))
    assert reply.usage.input_tokens - cached == expected["input_tokens"]
    unlisted = counts.get("total_tokens", 0) - expected["input_tokens"] - expected["output_tokens"]
    assert reply.usage.output_tokens == expected["output_tokens"] + max(unlisted, 0)


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case["name"])
def test_fault(case, server):
    ran = []

    def add(a: int, b: int):
        """Add."""
        ran.append(["add", {"a": a, "b": b}])
        return a + b

    def ping():
        """Ping."""
        ran.append(["ping", {}])

    def list_items(limit: int = 10):
        """List."""
        ran.append(["list_items", {"limit": limit}])

    server.serve(*case["replies"], body(case["api"], "done"))
    run = Agent(model=model_for(case["api"], server), tools=[add, ping, list_items]).run("Go")
    if case["replies"][0].get("error", {}).get("code") == 429:  # a rate limit is waited for
        case = case | {"stop": "answered", "answer": "done"}
    assert (ran, run.stop.reason, run.answer) == (case["ran"], case["stop"], case.get("answer"))
    assert all(text in json.dumps(server.requests[1]) for text in case.get("sent_back", []))
