"""Memory: the conversation, a scratchpad for one task, and a file that outlives the kernel."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agentlab.files.disk import locked, read_json_file, write_json_file
from agentlab.history import History, frozen
from agentlab.json_text import MAX_DEPTH, read_json
from agentlab.records import Message, Snapshot, Step
from agentlab.window import window

Rememberer = Callable[["Memory", Step], None]


def remember(memory: "Memory", step: Step) -> None:
    """Store what the model said, then what came of it."""
    messages = [Message("assistant", step.reply.text, step.decision.calls, echo=step.reply.echo)]
    for result in step.observations:
        messages.append(Message("tool", result.text, call_id=result.call_id, failed=result.failed))
    if step.decision.error:
        messages.append(Message("feedback", step.decision.error))
    # All at once, so that Ctrl-C cannot come between a call and its result.
    memory.short_term.add(*messages)


class ShortTermMemory:
    """The conversation so far. With `max_messages`, it forgets the oldest."""

    def __init__(self, max_messages: int | None = None) -> None:
        if max_messages is not None and not (isinstance(max_messages, int) and max_messages > 0):
            raise ValueError(f"max_messages must be 1 or more, or None, not {max_messages!r}.")
        self.max_messages = max_messages
        self.messages: list[Message] = History()

    def add(self, *messages: Message) -> None:
        if not all(isinstance(message, Message) for message in messages):
            raise TypeError('Add Message records, as in add(Message("user", "Hello")).')
        self.messages.extend(messages)
        if self.max_messages and len(self.messages) > self.max_messages:
            self.messages = window(self.messages, self.max_messages, size=lambda message: 1)


class Scratchpad:
    """Working notes for one task. The loop clears them when the task ends."""

    def __init__(self) -> None:
        self.notes: dict[str, Any] = {}

    def remember(self, key: str, value: Any) -> None:
        self.notes[key] = _as_note(key, value)

    def recall(self, key: str) -> Any:
        return self.notes.get(key)

    def forget(self, key: str) -> None:
        self.notes.pop(key, None)

    def clear(self) -> None:
        self.notes.clear()


class LongTermMemory:
    """Notes in a JSON file that you can open and edit. Two kernels can share one."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().resolve()

    @property
    def notes(self) -> dict[str, Any]:
        # Windows cannot replace a file while another process reads it, so readers queue too.
        with locked(self.path):
            return self._read()

    def remember(self, key: str, value: Any) -> None:
        with locked(self.path):
            write_json_file(self.path, self._read() | {key: _as_note(key, value)})

    def recall(self, key: str) -> Any:
        return self.notes.get(key)

    def forget(self, key: str) -> None:
        with locked(self.path):
            if key in (notes := self._read()):
                del notes[key]
                write_json_file(self.path, notes)

    def _read(self) -> dict[str, Any]:
        try:
            notes = read_json_file(self.path, if_blank={})
            if not isinstance(notes, dict):
                raise ValueError('it must hold one object, such as {"name": "Asha"} (line 1)')
        except FileNotFoundError:
            return {}
        except ValueError as error:
            raise ValueError(
                f"{self.path} cannot be read: {error}. Nothing in it was changed. "
                "Mend it in a text editor and save it as UTF-8."
            ) from None
        return notes


def _as_note(key: str, value: Any) -> Any:
    """A copy of the value as JSON gives it back, so that both kinds of note behave alike."""
    if not isinstance(key, str):
        raise TypeError(f"A note's key must be a string, not {key!r}.")
    try:
        return read_json(json.dumps(value), MAX_DEPTH - 1)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(
            f"The note {key!r} cannot be stored: {error}. Use text, numbers, lists and dicts."
        ) from None


@dataclass
class Memory:
    """All three stores. The loop writes the first; tools and your own code write the others."""

    short_term: ShortTermMemory = field(default_factory=ShortTermMemory)
    scratchpad: Scratchpad = field(default_factory=Scratchpad)
    long_term: LongTermMemory | None = None

    def notes(self) -> list[str]:
        """Every note as a line of text, long-term first."""
        return [
            f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for store in (self.long_term, self.scratchpad)
            if store
            for key, value in store.notes.items()
        ]

    def snapshot(self) -> Snapshot:
        messages = frozen(self.short_term.messages)
        return Snapshot(messages, _as_pairs(self.scratchpad), _as_pairs(self.long_term))


def _as_pairs(store: Scratchpad | LongTermMemory | None) -> tuple[tuple[str, str], ...]:
    if not (notes := store and store.notes):
        return ()
    return tuple((key, json.dumps(value, ensure_ascii=False)) for key, value in notes.items())


AnyMemory = Memory | ShortTermMemory | Scratchpad | LongTermMemory | None


def as_memory(given: AnyMemory) -> Memory:
    match given:
        case None:
            return Memory()
        case Memory():
            return given
        case ShortTermMemory():
            return Memory(short_term=given)
        case Scratchpad():
            return Memory(scratchpad=given)
        case LongTermMemory():
            return Memory(long_term=given)
    raise TypeError(
        "memory must be a Memory(), ShortTermMemory(), Scratchpad() or LongTermMemory(path), "
        f"not {given!r:.60}."
    )
