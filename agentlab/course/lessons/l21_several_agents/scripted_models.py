"""Scripted models. Each shows one behaviour, and proves nothing about a real model."""

from agentlab.models import ScriptedModel
from agentlab.records import Context, Reply, Source, ToolCall

from .logs import LOGS, PAGES
from .questions import SNOW

REQUESTS = {name: f"How many of {name}'s deliveries were late?" for name in SNOW.suppliers}


def asks(tool: str, *requests: str) -> Reply:
    return Reply(calls=[ToolCall(tool, {"request": request}) for request in requests])


class ScriptedReader:
    """Reads a page a step, then counts late deliveries. It uses only what is in its context."""

    source = Source("scripted")

    def __call__(self, context: Context) -> Reply:
        told = " ".join(
            [context.system_text, *(m.text for m in context.messages if m.role == "user")]
        )
        names = [name for name, request in REQUESTS.items() if request in told] or list(REQUESTS)
        wanted = [(name, page) for name in names for page in range(1, PAGES + 1)]
        texts = [message.text for message in context.messages]
        seen = [(name, page) for name, page in wanted if LOGS[name].pages[page - 1] in texts]
        if left := wanted[wanted.index(seen[-1]) + 1 :] if seen else wanted:
            name, page = left[0]
            return Reply(calls=[ToolCall("read_log", {"supplier": name, "page": page})])
        excused = "snow" if "snow" in told else None
        lines = []
        for name in names:
            shown = [each for each in LOGS[name].deliveries if (name, each.page) in seen]
            lines.append(f"{name}: {sum(d.days_late > 0 and d.cause != excused for d in shown)}")
        return Reply("\n".join(lines))


class ScriptedLead:
    """Asks one worker about each supplier, says nothing of snow, and repeats what comes back."""

    source = Source("scripted")

    def __call__(self, context: Context) -> Reply:
        results = [message.text for message in context.messages if message.role == "tool"]
        return Reply("\n".join(results)) if results else asks("ask_worker", *REQUESTS.values())


class OneCallScript:
    """Makes one call, and answers with whatever came of it."""

    source = Source("scripted")

    def __init__(self, tool: str, **arguments: str) -> None:
        self.call = ToolCall(tool, arguments)

    def __call__(self, context: Context) -> Reply:
        last = context.messages[-1]
        return Reply(last.text) if last.role == "tool" else Reply(calls=[self.call])


def eager_lead() -> ScriptedModel:
    """It asks about each supplier twice, to be sure."""
    return ScriptedModel(asks("ask_worker", *[*REQUESTS.values()] * 2), "I have what I need.")


def front_desk_model() -> ScriptedModel:
    transfer = Reply(calls=[ToolCall("transfer", {"to": "repairs"})])
    return ScriptedModel("Thank you. How can I help?", transfer)


def repairs_model() -> ScriptedModel:
    return ScriptedModel(
        "I see that it is the kettle from order A101. Does its light come on?",
        "Then the switch has failed. We will send you a new kettle.",
    )
