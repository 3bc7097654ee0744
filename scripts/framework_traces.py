"""Run ShopHelp in three frameworks, and keep the traces that lesson 23 opens.

    UV_PROJECT_ENVIRONMENT=SCRATCH uv run --frozen --group frameworks scripts/framework_traces.py

The frameworks and the tools really run. The model is a stand-in on loopback with scripted replies.
Each trace is written as the framework gave it, and is never edited.
"""

import argparse
import io
from importlib.metadata import version
from pathlib import Path
from typing import Any

from frameworks import conversations
from frameworks.conversations import Conversation
from frameworks.stand_in import MODEL, StandIn, serving

FOLDER = Path(__file__).resolve().parents[1] / "agentlab" / "course/lessons/l23_anybodys_agent"
PACKAGES = ["openai-agents", "langgraph", "langchain", "pydantic-ai-slim", "opentelemetry-sdk"]
# A fault is a change to a program: the text to find, and the text to put in its place.
HIDDEN_ERROR = (", failure_error_function=report", "")
OLD_RULE = ("=INSTRUCTIONS,", '=INSTRUCTIONS + " Be quick. Returns are free for 30 days.",')
SHORT_HISTORY = ("message_history=history,", "message_history=history[-4:],")


def program(name: str, fault: tuple[str, str] | None = None) -> dict[str, Any]:
    """The names that a program defines."""
    path = FOLDER / "programs" / f"with_{name}.py"
    source = path.read_text("utf-8")
    if fault:
        assert source.count(fault[0]) == 1, fault
        source = source.replace(*fault)
    exec(compile(source, path.name, "exec"), names := {"__name__": path.stem})
    return names


def talk(server: StandIn, names: dict[str, Any], conversation: Conversation) -> str:
    server.replies = [reply for replies in conversation.values() for reply in replies]
    trace = names["chat"](list(conversation))
    assert not server.replies, f"Replies were left over: {server.replies}"
    return trace + "\n"


def spans(server: StandIn, names: dict[str, Any], conversation: Conversation) -> str:
    """A pydantic-ai conversation as OTLP JSON, from OpenTelemetry's own file exporter."""
    from opentelemetry.exporter.otlp.json.file.trace_exporter import FileSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor
    from pydantic_ai import Agent, InstrumentationSettings

    exporter = FileSpanExporter(stream=(written := io.StringIO()))
    provider = TracerProvider(resource=Resource({"service.name": "shophelp"}))
    provider.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=600_000))
    Agent.instrument_all(InstrumentationSettings(tracer_provider=provider))
    talk(server, names, conversation)
    Agent.instrument_all(False)
    provider.force_flush()
    trace = written.getvalue()
    provider.shutdown()
    return trace


def team() -> dict[str, Any]:
    """ShopHelp in pydantic-ai, with a second agent as one of its tools."""
    from pydantic_ai import Agent

    names = program("pydantic_ai")
    desk = Agent(
        f"openai-chat:{MODEL}",
        name="ReturnsDesk",
        instructions="You decide whether an order can be returned. Check the order and the rules.",
        tools=names["TOOLS"][:2],
    )

    @names["agent"].tool_plain
    async def ask_returns_desk(question: str) -> str:
        """Ask the returns desk whether an order can be returned."""
        return (await desk.run(question)).output

    return names


def traces(server: StandIn) -> dict[str, str]:
    made = {}
    for name, day in conversations.DAY.items():
        names = program(name)
        made[f"{name}.json"] = talk(server, names, conversations.HEALTHY)
        made[f"{name}_untidy.json"] = talk(server, names, conversations.UNTIDY)
        made[f"{name}_day.jsonl"] = "".join(talk(server, names, each) for each in day)
    return made | {
        "otel_team.json": spans(server, team(), conversations.TEAM),
        "stuck.json": talk(server, program("langgraph"), conversations.STUCK),
        "case_1.json": talk(server, program("agents_sdk", HIDDEN_ERROR), conversations.CASE_1),
        "case_2.json": talk(server, program("langgraph"), conversations.CASE_2),
        "case_3.json": talk(server, program("pydantic_ai", OLD_RULE), conversations.CASE_3),
        "case_4.json": spans(server, program("pydantic_ai", SHORT_HISTORY), conversations.CASE_4),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, default=FOLDER / "traces")
    folder = parser.parse_args().folder
    with serving() as server:
        made = traces(server)
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    made["ABOUT.txt"] = (
        "The frameworks wrote these traces, and nobody edited them.\n"
        "The model's replies are scripted: no real model took part.\n"
        f"Made with {versions}.\n"
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in made.items():
        (folder / name).write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
