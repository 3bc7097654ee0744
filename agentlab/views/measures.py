"""The numbers behind the charts: what a context is made of, and how near a run is to stopping."""

from collections.abc import Iterator
from dataclasses import dataclass

from agentlab.records import Context, Message, Usage, estimate_tokens
from agentlab.run import Run
from agentlab.stop import PATIENCE, failing_streak, repeating_streak
from agentlab.views.theme import KIND_COLOURS, ROLE_KINDS


def kind_of(message: Message) -> str:
    # The text protocol shows a tool's result as a user message.
    return ROLE_KINDS["tool" if message.call_id else message.role]


def tokens_by_kind(context: Context) -> dict[str, int]:
    """Estimates. Together they make `context.tokens`."""
    tokens = dict.fromkeys(KIND_COLOURS, 0)
    tokens["instructions"] = estimate_tokens(context.instructions)
    tokens["notes"] = estimate_tokens(context.system_text) - tokens["instructions"]
    tokens["tool schemas"] = context.tool_tokens
    for message in context.messages:
        tokens[kind_of(message)] += message.tokens
    return tokens


@dataclass(frozen=True)
class Rule:
    """One reason to stop. It is due when `used` reaches `limit`."""

    reason: str
    label: str
    used: float
    limit: float | None


def stop_rules(run: Run) -> Iterator[list[Rule]]:
    """For each step in the run's trace, where every rule stood when the step was over."""
    read, written, seconds, budget = 0, 0, 0.0, run.budget
    for number, step in enumerate(run.trace, 1):
        read, written = read + step.usage.input_tokens, written + step.usage.output_tokens
        seconds += step.seconds
        recent = run.trace[max(0, number - PATIENCE) : number]
        pairs = zip(step.decision.calls, step.observations, strict=False)
        handed_off = any(call.name == "hand_off" and not seen.failed for call, seen in pairs)
        yield [
            Rule("answered", "The model answered", int(step.decision.answer is not None), 1),
            Rule("handoff", "It asked for a person", int(handed_off), 1),
            Rule("handoff", "Steps in a row with only errors", failing_streak(recent), PATIENCE),
            Rule("repeating", "Same calls, same results", repeating_streak(recent), PATIENCE),
            Rule("step_budget", "Steps", number, run.max_steps),
            Rule("token_budget", "Tokens", read + written, budget.tokens),
            Rule("cost_budget", "Cost", budget.cost_of(Usage(read, written)), budget.cost),
            Rule("time_budget", "Seconds", round(seconds, 2), budget.seconds),
        ]
