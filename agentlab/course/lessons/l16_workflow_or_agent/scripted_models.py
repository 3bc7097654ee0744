"""A scripted clerk, so that a workflow can be watched with no real model. It proves nothing."""

from agentlab.records import Context, Reply, Source, ToolCall

from .orders import ARCHIVE
from .refund_desk import READ
from .tasks import CASES


class ScriptedClerk:
    """Knows only the nine tasks. It is right if it sees the records needed, and else it guesses."""

    source = Source("scripted")

    def __call__(self, context: Context) -> Reply:
        seen = "\n".join([context.system_text, *(message.text for message in context.messages)])
        case = next((case for case in CASES if case.request in seen), None)
        if case is None:
            return Reply("I am a script, and that message is not in it.")
        if READ in seen:
            return Reply(f"{case.kind} {case.orders}")
        missing = [key for key in case.needs if ARCHIVE[key] not in seen]
        if missing and context.tools:
            return Reply(calls=[ToolCall("look_up", {"record_id": missing[0]})])
        return Reply(f"Thank you for writing.\nRefund: {case.guess if missing else case.owed}")
