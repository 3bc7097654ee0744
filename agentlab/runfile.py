"""The saved run. Each message, note and schema is stored once, and steps refer to it by number."""

import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from agentlab.jsontext import write_json_file
from agentlab.records import PARTS, Context, Decision, Message, Schema, Snapshot, Step
from agentlab.run import Run
from agentlab.storage import dump, opened, restore

VERSION = 1
MAX_REFERENCES = 100_000_000  # a small file must not be able to ask for all the memory there is
Ranges = list[list[int]]  # [[0, 3], [7, 9]] stands for items 0, 1, 2, 7 and 8


class Pool:
    """Numbers each distinct item, in the order first seen."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, item: Any, key: Hashable) -> int:
        if key not in self.numbers:
            self.numbers[key] = len(self.items)
            self.items.append(item)
        return self.numbers[key]

    def column(self, key: Callable[[Any], Hashable]) -> Callable[[Sequence[Any]], Ranges]:
        """A function that turns one list after another into ranges."""
        before: Sequence[Any] = ()
        ranges: Ranges = []

        def to_ranges(items: Sequence[Any]) -> Ranges:
            nonlocal before, ranges
            # Most lists are the last one with a little added; looking up only that is far faster.
            grew = bool(before) and len(items) >= len(before) and items[0] is before[0]
            grew = grew and items[len(before) - 1] is before[-1] and items[: len(before)] == before
            ranges = [pair.copy() for pair in ranges] if grew else []
            for item in items[len(before) if grew else 0 :]:
                number = self.number(item, key(item))
                if ranges and ranges[-1][1] == number:
                    ranges[-1][1] += 1
                else:
                    ranges.append([number, number + 1])
            before = items
            return ranges

        return to_ranges


class Packer:
    """Packs runs into plain JSON values that share one set of pools."""

    def __init__(self) -> None:
        self.messages, self.texts, self.notes, self.schemas = Pool(), Pool(), Pool(), Pool()
        # Two stored messages that read alike are still two. What an assembler rewrote is
        # made anew at every step, so that is matched by its content.
        self._stored = self.messages.column(id)
        self._shown = self.messages.column(lambda m: id(m) if self.is_stored(m) else repr(m))
        self._lines = self.texts.column(str)
        self._tools = self.schemas.column(repr)
        self._scratchpad, self._long_term = self.notes.column(tuple), self.notes.column(tuple)

    def is_stored(self, message: Message) -> bool:
        return id(message) in self.messages.numbers

    def pools(self) -> dict[str, Any]:
        return {
            "messages": [dump(message) for message in self.messages.items],
            "texts": self.texts.items,
            "notes": self.notes.items,
            "schemas": json.loads(json.dumps(self.schemas.items, default=str)),
        }

    def run(self, run: Run) -> dict[str, Any]:
        return {
            **dump(replace(run, trace=[], memory_at_start=Snapshot())),
            "memory_at_start": self.snapshot(run.memory_at_start),
            "trace": [self._step(step) for step in run.trace],
        }

    def _step(self, step: Step) -> dict[str, Any]:
        return {
            **dump(step, exclude={"context", "memory", "instructions"}),
            "context": self.context(step.context),
            "memory": step.memory and self.snapshot(step.memory),
        }

    def context(self, context: Context) -> dict[str, Any]:
        schema = context.output_schema
        return {
            "instructions": self.texts.number(context.instructions, context.instructions),
            "notes": self._lines(context.notes),
            "messages": self._shown(context.messages),
            "tools": self._tools(context.tools),
            "output_schema": None if schema is None else self.schemas.number(schema, repr(schema)),
            "native_tools": context.native_tools,
            "token_limit": context.token_limit,
        }

    def snapshot(self, memory: Snapshot) -> dict[str, Ranges]:
        return {
            "messages": self._stored(memory.messages),
            "scratchpad": self._scratchpad(memory.scratchpad),
            "long_term": self._long_term(memory.long_term),
        }


def save(run: Run, path: Path) -> None:
    packer = Packer()
    packed = packer.run(run)
    stored = {"format": "agentlab-run", "version": VERSION, "run": packed, **packer.pools()}
    write_json_file(path, stored, indent=None)


def load(path: Path) -> Run:
    with opened(path, "run", VERSION) as stored:
        return _unpack(stored)


def _unpack(stored: dict[str, Any]) -> Run:
    messages = restore(list[Message], stored["messages"])
    texts = restore(list[str], stored["texts"])
    notes = restore(list[tuple[str, str]], stored["notes"])
    schemas = restore(list[Schema], stored["schemas"])
    references = 0

    def pick(pool: list[Any], ranges: Ranges) -> list[Any]:
        nonlocal references
        if not all(0 <= start < end <= len(pool) for start, end in ranges):
            raise ValueError("a step refers to something that is not in the file")
        references += sum(end - start for start, end in ranges)
        if references > MAX_REFERENCES:
            raise ValueError(f"its steps refer to more than {MAX_REFERENCES:,} items")
        return [item for start, end in ranges for item in pool[start:end]]

    def one(pool: list[Any], number: int | None) -> Any:
        return None if number is None else pick(pool, [[number, number + 1]])[0]

    def snapshot(packed: dict[str, Ranges]) -> Snapshot:
        pools = zip(fields(Snapshot), (messages, notes, notes), strict=True)
        return Snapshot(*(pick(pool, packed[field.name]) for field, pool in pools))

    def step(packed: dict[str, Any]) -> dict[str, Any]:
        shown = packed["context"]
        context = Context(
            one(texts, shown["instructions"]),
            pick(texts, shown["notes"]),
            pick(messages, shown["messages"]),
            pick(schemas, shown["tools"]),
            one(schemas, shown["output_schema"]),
            restore(bool, shown["native_tools"]),
            restore(int | None, shown["token_limit"]),
        )
        memory = packed["memory"] and snapshot(packed["memory"])
        return {**packed, "context": context, "memory": memory}

    run = stored["run"]
    unpacked = {
        "memory_at_start": snapshot(run["memory_at_start"]),
        "trace": [step(packed) for packed in run["trace"]],
    }
    loaded: Run = restore(Run, run | unpacked)
    if not all(_is_whole(step, step is loaded.trace[-1]) for step in loaded.trace):
        raise ValueError("a step is missing some of its parts")
    return loaded


def _is_whole(step: Step, is_last: bool) -> bool:
    done = PARTS[: PARTS.index(step.reached) + 1]
    return (
        (is_last or "should_stop" in done)
        and ("parse" in done or step.decision == Decision())
        and len(step.observations) <= len(step.decision.calls)
        and ("remember" in done) == (step.memory is not None)
    )
