"""The ladder: one small model in four agents, each adding one idea to the one before.

The rungs are frozen, flaws and all. A rung that was fixed now would be tuned on the tasks that
report on it. To try an idea, add a rung.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from agentlab.agent import Agent
from agentlab.course.ladder import help_desk
from agentlab.course.ladder.better_parts import assemble_with_menu, parse_with_checks
from agentlab.course.shop import INSTRUCTIONS, Shop
from agentlab.records import Model, Part
from agentlab.text_protocol import assemble_text, parse_text

MAX_STEPS = 4  # enough to look up three orders, one at a time, and answer


def tutorial(model: Model, shop: Shop) -> Agent:
    return Agent(model=model, instructions=INSTRUCTIONS, tools=shop.tools, max_steps=MAX_STEPS)


def json_actions(model: Model, shop: Shop) -> Agent:
    agent = tutorial(model, shop)
    agent.assemble, agent.parse = assemble_text, parse_text  # a new format needs its own reader
    return agent


def checked_calls(model: Model, shop: Shop) -> Agent:
    agent = json_actions(model, shop)
    agent.parse = parse_with_checks
    return agent


def short_menu(model: Model, shop: Shop) -> Agent:
    agent = checked_calls(model, shop)
    agent.assemble = assemble_with_menu
    return agent


@dataclass(frozen=True)
class Rung:
    name: str
    part: Part  # the part that this rung changes; the bottom one has only the model to rely on
    change: str
    build: Callable[[Model, Any], Agent]  # from a model, and what `setup` makes
    recording: str
    setup: Callable[[], Any] = Shop


RUNGS = (
    Rung(
        "tutorial",
        "model",
        "The model's own tool calls and a one-line prompt, as in a typical tutorial.",
        tutorial,
        "ladder-1-tutorial",
    ),
    Rung(
        "JSON actions",
        "assemble",
        "Each reply is one JSON action, held to a schema and shown in three worked examples.",
        json_actions,
        "ladder-2-json-actions",
    ),
    Rung(
        "checked calls",
        "parse",
        "A call is turned down if it was made already, or if nobody mentioned its arguments.",
        checked_calls,
        "ladder-3-checked-calls",
    ),
    Rung(
        "short menu",
        "assemble",
        "After a new ID or a failed call, the schema offers only the actions that make sense.",
        short_menu,
        "ladder-4-short-menu",
    ),
)

# What a better model buys: the bottom rung, with nothing changed but the model.
SMOLLM3_RUNG = replace(RUNGS[0], name="SmolLM3-3B", recording="ladder-smollm3")
MODEL_RUNGS = (
    replace(RUNGS[0], name="SmolLM2-1.7B"),
    SMOLLM3_RUNG,
    replace(RUNGS[0], name="large model", recording="ladder-large"),
)


def at_help_desk(rung: Rung, model: Model, desk: help_desk.HelpDesk) -> Agent:
    agent = rung.build(model, desk)
    agent.instructions = help_desk.INSTRUCTIONS
    return agent


# Whether the parts carry over: the same four agents, with other tools.
HELP_DESK_RUNGS = tuple(
    replace(
        rung,
        build=partial(at_help_desk, rung),
        recording=rung.recording.replace("ladder", "ladder-desk"),
        setup=help_desk.HelpDesk,
    )
    for rung in RUNGS
)

RECORDINGS = tuple(
    dict.fromkeys(rung.recording for rung in (*RUNGS, *MODEL_RUNGS, *HELP_DESK_RUNGS))
)
