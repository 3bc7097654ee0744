"""The limits on a context and on a result can be changed, and are never met in silence."""

from functools import partial

import pytest

from agentlab import Context, Run, tool
from agentlab.assembler import assemble
from agentlab.text_protocol import assemble_text
from helpers import call, calling, echo, long_run, scripted


def test_context_limit_sets_the_window_and_the_transcript_names_it():
    small, large = long_run(20, context_limit=300), long_run(400, context_limit=100_000)
    assert max(step.context.tokens for step in small.steps) <= 300
    assert len(large.steps[-1].context.messages) == 799 and "Note" not in str(large)
    first = next(n for n, s in enumerate(small.steps, 1) if len(s.context.messages) < 2 * n - 1)
    most = 39 - sum(message.role != "feedback" for message in small.steps[-1].context.messages)
    small.save("run.json")
    assert str(Run.load("run.json")).splitlines()[-2] == (
        f"Note:    From step {first}, up to {most} messages were left out to fit 300 tokens. "
        "Agent(context_limit=...) changes that."
    )


@pytest.mark.parametrize(
    ("assembler", "advice"),
    [
        (partial(assemble, token_limit=200), "token_limit changes"),
        (partial(assemble_text, token_limit=200), "token_limit changes"),
        (lambda instructions, tools, memory: Context(), "your assembler"),
    ],
)
def test_another_assembler_is_not_pointed_to_context_limit(assembler, advice):
    assert advice in str(long_run(20, assemble=assembler))
    with pytest.raises(ValueError, match="default assembler"):
        scripted(assemble=assembler, context_limit=500)


@pytest.mark.parametrize("bad", [0, -1, 2.5, "8000", True])
def test_a_limit_that_is_no_count_is_refused(bad):
    with pytest.raises(ValueError, match="context_limit"):
        scripted(context_limit=bad)
    with pytest.raises(ValueError, match="max_result"):
        tool(max_result=bad)(echo)


@pytest.mark.parametrize(("limit", "shown"), [(None, 2000), (10, 10), (2999, 2999), (3000, 3000)])
def test_max_result_sets_how_much_is_shown_and_survives_wrapping(limit, shown):
    limited = tool(needs_approval=False)(tool(max_result=limit)(echo))
    run = scripted(calling(call("echo", text="@" * 3000)), "ok", tools=[limited]).run("Go")
    (seen,) = run.steps[0].observations
    assert seen.text.count("@") == shown and (seen.full_text or seen.text) == "@" * 3000
    assert ("A result of echo was cut. @tool(max_result=...)" in str(run)) == (shown < 3000)
