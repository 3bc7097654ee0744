"""Record what a model replies, and replay it offline. A replay never invents a reply."""

import datetime
import json
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from agentlab.jsontext import write_json_file
from agentlab.records import Context, Model, ModelError, Reply, Source, source_of

VERSION = 1
SHARED = ("instructions", "tools", "output_schema")
SHIPPED = Path(__file__).resolve().parent.parent / "recordings"


@dataclass(frozen=True)
class Exchange:
    context: Context
    reply: Reply
    date: str


class Recording:
    """A model that looks each request up. Given a real model, it asks that for what is missing."""

    def __init__(self, path: Path, model: Model | None = None) -> None:
        self.path, self._model = path, model
        self.exchanges: dict[str, Exchange] = {}
        if model is None or path.exists():
            self._load()
        else:
            self._origin = source_of(model)
        if model is not None and (mine := source_of(model)) != self._origin:
            raise ValueError(f"{path} holds {self._origin}, not {mine}. Choose another file name.")

    @property
    def source(self) -> Source:
        if self._origin.kind != "live":  # a recording of a fake is still a fake
            return self._origin
        dates = sorted({exchange.date for exchange in self.exchanges.values()}) or [_today()]
        date = " to ".join(dict.fromkeys([dates[0], dates[-1]]))
        return replace(self._origin, kind="recorded", date=date)

    def __call__(self, context: Context) -> Reply:
        if (key := _key(context)) not in self.exchanges:
            if self._model is None:
                raise ModelError(self._explain_miss(context))
            self.exchanges[key] = Exchange(context, self._model(context), _today())
            self._save()  # at once, so that an interrupted recording can carry on
        return self.exchanges[key].reply

    def _explain_miss(self, context: Context) -> str:
        now = _lines(context)
        recorded = [_lines(exchange.context) for exchange in self.exchanges.values()]
        nearest = min(recorded, key=lambda lines: _distance(lines, now), default={})
        where = next(name for name in now | nearest if now.get(name) != nearest.get(name))
        mine, theirs = now.get(where, "nothing"), nearest.get(where, "nothing")
        first_change = next((i for i, (a, b) in enumerate(zip_longest(mine, theirs)) if a != b), 0)
        start = max(0, first_change - 40)
        mine, theirs = (f"{'...' if start else ''}{text[start:][:140]}" for text in (mine, theirs))
        return (
            f"The recording {self.path.stem} has no reply to this request. The nearest differs in "
            f"{where}: it has {theirs} where you have {mine}. Undo the change, or use a real model."
        )

    def _save(self) -> None:
        from agentlab.storage import dump

        # Instructions and schemas repeat in every request, so each is written once and numbered.
        shared: list[Any] = []

        def number(item: Any) -> int:
            shared.extend([] if item in shared else [item])
            return shared.index(item)

        exchanges = [dump(replace(e, context=_shown(e.context))) for e in self.exchanges.values()]
        for context in (exchange["context"] for exchange in exchanges):
            context |= {field: number(context[field]) for field in SHARED if field in context}
        header = {"format": "agentlab-recording", "version": VERSION, "model": dump(self._origin)}
        write_json_file(self.path, header | {"exchanges": exchanges, "shared": shared}, indent=1)

    def _load(self) -> None:
        from agentlab.storage import opened, restore

        with opened(self.path, "recording", VERSION) as stored:
            self._origin = restore(Source, stored["model"])
            shared = dict(enumerate(stored["shared"]))
            for context in (exchange["context"] for exchange in stored["exchanges"]):
                context |= {field: shared[context[field]] for field in SHARED if field in context}
            for exchange in restore(list[Exchange], stored["exchanges"]):
                self.exchanges[_key(exchange.context)] = exchange

    def __repr__(self) -> str:
        return f"<{self.source}>"


def record(model: Model, path: str | Path) -> Recording:
    """Wrap a model so that its replies are saved. A request in the file is not sent again."""
    return Recording(Path(path).expanduser().resolve(), model)


def replay(name: str) -> Recording:
    for path in (Path(name).expanduser(), SHIPPED / f"{name}.json"):
        if path.is_file():
            try:
                return Recording(path)
            except ValueError as error:
                raise ModelError(str(error)) from None
    names = ", ".join(sorted(path.stem for path in SHIPPED.glob("*.json")))
    raise ModelError(f"There is no recording {name!r}. Give a file's path, or one of: {names}.")


def _today() -> str:
    return datetime.date.today().isoformat()


def _shown(context: Context) -> Context:
    """Without what the model never reads, or what only repeats one of its own replies."""
    messages = [replace(message, echo=None) for message in context.messages]
    return replace(context, messages=messages, token_limit=None)


def _lines(context: Context) -> dict[str, str]:
    """The whole request, as one line for each piece of it."""

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, sort_keys=True)

    lines = {"the instructions": line(context.instructions), "the notes": line(context.notes)}
    lines["the list of tools"] = line([tool.get("name") for tool in context.tools])
    lines |= {f"the tool {tool.get('name')}": line(tool) for tool in context.tools}
    lines["the output format"] = line([context.native_tools, context.output_schema])
    for number, message in enumerate(context.messages, 1):
        pieces = [message.role, line(message.text), message.call_id, "failed" * message.failed]
        pieces += [f"{call} {call.id}" for call in message.calls]
        lines[f"message {number}"] = " ".join(filter(None, pieces))
    return lines


def _key(context: Context) -> str:
    return json.dumps(_lines(context))


def _distance(first: dict[str, str], second: dict[str, str]) -> int:
    return len(first.items() ^ second.items())
