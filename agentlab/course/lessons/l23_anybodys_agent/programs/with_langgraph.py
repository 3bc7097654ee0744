"""ShopHelp in LangGraph. Needs `langgraph`, `langchain` and `langchain-openai`."""

import json
import os
from contextlib import suppress

from langchain.chat_models import init_chat_model
from langchain_core.messages import SystemMessage, messages_to_dict
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from agentlab.course.lessons.l23_anybodys_agent.plain_shop import INSTRUCTIONS, TOOLS

model = init_chat_model(os.environ["MODEL"], model_provider="openai").bind_tools(TOOLS)


def think(state: MessagesState) -> dict:
    context = [SystemMessage(INSTRUCTIONS), *state["messages"]]  # [assemble]
    return {"messages": [model.invoke(context)]}  # [model]


graph = StateGraph(MessagesState)
graph.add_node("think", think)
graph.add_node("tools", ToolNode(TOOLS, handle_tool_errors=True))  # [execute]
graph.add_edge(START, "think")
graph.add_conditional_edges("think", tools_condition)  # [parse] calls, or an answer?
graph.add_edge("tools", "think")


def chat(requests: list[str]) -> str:
    agent = graph.compile(checkpointer=InMemorySaver())  # [remember]
    config = {
        "configurable": {"thread_id": "1"},
        "recursion_limit": 12,  # [should_stop] an answer, or twelve nodes
    }
    for request in requests:
        with suppress(GraphRecursionError):  # a run that was stopped has a trace too
            agent.invoke({"messages": [("user", request)]}, config)
    messages = agent.get_state(config).values["messages"]
    return json.dumps(messages_to_dict(messages))  # the trace
