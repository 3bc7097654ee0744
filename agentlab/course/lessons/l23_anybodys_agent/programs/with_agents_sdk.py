"""ShopHelp in the OpenAI Agents SDK. Needs `openai-agents`."""

import json
import os

from agents import Agent, Runner, function_tool, set_tracing_disabled

from agentlab.course.lessons.l23_anybodys_agent.plain_shop import INSTRUCTIONS, TOOLS

set_tracing_disabled(True)  # or the SDK sends a trace of each run to OpenAI


def report(context: object, error: Exception) -> str:
    return f"Error: {error}"


agent = Agent(
    name="ShopHelp",
    instructions=INSTRUCTIONS,  # [assemble] the Runner sends these with the history
    model=os.environ["MODEL"],  # [model]
    # [execute] the Runner calls the tools, and you say what an error becomes
    tools=[function_tool(each, failure_error_function=report) for each in TOOLS],
)


def chat(requests: list[str]) -> str:
    history = []
    for request in requests:
        history.append({"role": "user", "content": request})
        result = Runner.run_sync(  # [parse] the Runner sorts each reply into calls or an answer
            agent,
            history,
            max_turns=6,  # [should_stop] an answer, or six replies
        )
        history = result.to_input_list()  # [remember]
    return json.dumps(result.to_input_list())  # the trace
