"""A search that finds nothing, and a scripted model that tries it again and again."""

from agentlab.models import ScriptedModel
from agentlab.records import Reply, ToolCall
from agentlab.tools import tool


@tool
def search_help(query: str) -> str:
    """Search the shop's help pages."""
    return "No results. Try again."


def stuck_model(steps: int = 50) -> ScriptedModel:
    search = ToolCall("search_help", '{"query": "gift cards"}')
    return ScriptedModel(*[Reply(calls=[search])] * steps)
