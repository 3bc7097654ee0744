"""ShopHelp in pydantic-ai. Needs `pydantic-ai-slim[openai]`."""

import os

from pydantic_ai import Agent, ToolFailed, UsageLimits
from pydantic_ai.capabilities import Hooks

from agentlab.course.lessons.l23_anybodys_agent.plain_shop import INSTRUCTIONS, TOOLS


def report(context: object, *, error: Exception, **details: object) -> None:
    raise ToolFailed(f"Error: {error}")


agent = Agent(
    "openai-chat:" + os.environ["MODEL"],  # [model]
    name="ShopHelp",
    instructions=INSTRUCTIONS,  # [assemble] the agent sends these with the history
    output_type=str,  # [parse] a reply holds calls, or an answer of this type
    tools=TOOLS,  # [execute] the agent calls the tools, and you say what an error becomes
    capabilities=[Hooks(tool_execute_error=report)],
)


def chat(requests: list[str]) -> str:
    history = []
    for request in requests:
        result = agent.run_sync(
            request,
            message_history=history,
            usage_limits=UsageLimits(request_limit=6),  # [should_stop] an answer, or six replies
        )
        history = result.all_messages()  # [remember]
    return result.all_messages_json().decode()  # the trace
