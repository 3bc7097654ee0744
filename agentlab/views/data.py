"""Everything the stepper needs, sent to the browser once, so that stepping needs no kernel."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agentlab.records import PARTS, Message, Step, ToolCall
from agentlab.run import Run
from agentlab.runfile import Packer
from agentlab.views import narration, theme
from agentlab.views.measures import kind_of, stop_rules, tokens_by_kind

Json = dict[str, Any]


def stepper_data(runs: Sequence[Run]) -> Json:
    packer = Packer()
    data: Json = {"runs": [], "steps": [], "frames": [], "style": _style()}
    for run in runs:
        _add_run(data, run, packer)
    return data | {
        "messages": [_message(m, packer.is_stored(m)) for m in packer.messages.items],
        "texts": packer.texts.items,
        "notes": packer.notes.items,
        "schemas": [{"name": s.get("name"), "json": pretty(s)} for s in packer.schemas.items],
    }


def pretty(value: Any) -> str:
    # As text, because JavaScript would round a long number such as a parcel's ID.
    return json.dumps(value, indent=2, ensure_ascii=False, default=str)


def _add_run(data: Json, run: Run, packer: Packer) -> None:
    which, first = len(data["runs"]), len(data["steps"])
    data["runs"].append(
        {
            "request": run.request,
            "answer": run.answer,
            "outcome": narration.outcome(run),
            "stop": run.stop and vars(run.stop),
            "sources": list(dict.fromkeys(str(step.source) for step in run.trace)),
            "own": run.own_parts,
            "length": len(run.trace),
            "tokenBudget": run.budget.tokens,
            "memory": packer.snapshot(run.memory_at_start),
        }
    )
    for number, (step, rules) in enumerate(zip(run.trace, stop_rules(run), strict=True), 1):
        place = {"run": which, "number": number, "rules": [vars(rule) for rule in rules]}
        data["steps"].append(place | _step(step, packer))
    for frame in narration.frames(run):
        position = None if frame.step is None else first + frame.step
        data["frames"].append(vars(replace(frame, step=position)) | {"run": which})


def _step(step: Step, packer: Packer) -> Json:
    reply, decision = step.reply, step.decision
    return {
        "source": str(step.source),
        "context": packer.context(step.context),
        "tokens": tokens_by_kind(step.context),
        "reply": {
            "text": reply.text or reply.refusal,
            "calls": _calls(reply.calls),
            "finish": reply.finish,
        },
        "usage": vars(step.usage),
        "decision": vars(decision) | {"calls": _calls(decision.calls)},
        "observations": [vars(observation) for observation in step.observations],
        "approved": step.approved,
        "memory": step.memory and packer.snapshot(step.memory),
        "stop": step.stop and vars(step.stop),
    }


def _calls(calls: Sequence[ToolCall]) -> list[Json]:
    return [vars(call) | {"arguments": call.arguments_text} for call in calls]


def _message(message: Message, stored: bool) -> Json:
    return {
        "role": message.role,
        "kind": kind_of(message),
        "text": message.text,
        "calls": _calls(message.calls),
        "callId": message.call_id,
        "failed": message.failed,
        "tokens": message.tokens,
        "stored": stored,
    }


def _style() -> Json:
    parts = {
        part: {
            "colour": theme.PART_COLOURS[part],
            "ink": theme.ink_on(part),
            "job": theme.PART_JOBS[part],
        }
        for part in PARTS
    }
    return {"parts": parts, "kinds": theme.KIND_COLOURS}
