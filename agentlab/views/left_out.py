"""Which stored messages an assembler showed, reworded or left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agentlab.history import added_since
from agentlab.records import Message
from agentlab.run import Run


@dataclass(frozen=True)
class Selection:
    left_out: int  # stored, and not shown in any form
    reworded: list[Message]  # stored, and shown as a changed copy
    copied: list[Message]  # stored, and shown as an exact copy
    rewordings: list[Message]  # the changed copies themselves
    written: list[Message]  # shown, and never stored: a summary, say


def selections(run: Run) -> Iterator[Selection]:
    """One for each step."""
    if run.imported:  # its assembler is not ours to describe
        yield from [Selection(0, [], [], [], [])] * len(run.trace)
        return
    stored, memory = _Stored(), run.memory_at_start
    for step in run.trace:
        stored.become(memory.history)
        yield stored.against(step.context.messages)
        memory = step.memory or memory


class _Stored:
    """An index of memory. It grows with memory, since a new one at each step would be slow."""

    def __init__(self) -> None:
        self.messages: Sequence[Message] = ()
        self.ids: set[int] = set()
        self.alike: dict[tuple[str, str], list[Message]] = defaultdict(list)

    def become(self, messages: Sequence[Message]) -> None:
        added = added_since(self.messages, messages)
        if added is messages:
            self.ids.clear()
            self.alike.clear()
        for message in added:
            self.ids.add(id(message))
            self.alike[_likeness(message)].append(message)
        self.messages = messages

    def against(self, shown: Sequence[Message]) -> Selection:
        seen = self.ids.intersection(map(id, shown))
        if len(seen) == len(shown):  # the usual case, and much quicker
            return Selection(len(self.ids) - len(seen), [], [], [], [])
        reworded, copied, rewordings, written = [], [], [], []
        next_result = ""
        for message in reversed(shown):
            if id(message) not in self.ids:
                # The text protocol writes a call as plain text. Its result says which it was.
                is_call = message.role == "assistant" and next_result
                alike = self.alike[("call", next_result) if is_call else _likeness(message)]
                original = next((m for m in reversed(alike) if id(m) not in seen), None)
                if original is None:
                    written.append(message)
                elif original.fingerprint == message.fingerprint:
                    copied.append(original)
                else:
                    reworded.append(original)
                    rewordings.append(message)
                seen |= {id(original)} & self.ids
            next_result = message.call_id
        groups = (group[::-1] for group in (reworded, copied, rewordings, written))
        return Selection(len(self.ids) - len(seen), *groups)


def _likeness(message: Message) -> tuple[str, str]:
    if message.calls:
        return "call", message.calls[0].id
    return ("result", message.call_id) if message.call_id else ("text", message.text)
