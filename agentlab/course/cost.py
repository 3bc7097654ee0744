"""What a task costs, at made-up but plausible prices."""

from agentlab.records import Budget, Usage

STRONG = Budget(input_price=5, output_price=25)
CHEAP = Budget(input_price=0.5, output_price=2.5)
FIRST_TOKENS = 1000  # instructions, tool schemas and the request
RESULT_TOKENS = 400
REPLY_TOKENS = 100
MOST_CALLS = 20


def task_cost(calls: int, strong_calls: int, result_tokens: int = RESULT_TOKENS) -> float:
    """The strong model makes the first `strong_calls` calls, and the cheap one makes the rest."""
    cost = 0.0
    for made in range(calls):
        usage = Usage(FIRST_TOKENS + made * (REPLY_TOKENS + result_tokens), REPLY_TOKENS)
        cost += (STRONG if made < strong_calls else CHEAP).cost_of(usage)
    return cost


def most_calls_within(dollars: float) -> int:
    return max(calls for calls in range(MOST_CALLS + 1) if task_cost(calls, calls) <= dollars)
