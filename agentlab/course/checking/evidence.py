"""Find which piece of a run a learner's quote points at. Nothing here knows the right answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from agentlab.records import Decision, Message, Observation, Reply, Stop
from agentlab.run import Run
from agentlab.tools import Tool
from agentlab.views.measures import stop_rules
from agentlab.views.narration import frames

KINDS = {
    "request": "a request",
    "rule": "a sentence of the instructions",
    "tool": "a tool's name",
    "description": "a tool's description",
    "call": "a call",
    "result": "a result",
    "answer": "an answer",
    "ending": "the reason why the run ended",
    "limit": "a rule for stopping",
    "note": "a `Note` line",
}
CAPTIONED = ("assemble", "remember", "should_stop")  # the others' captions only quote a piece
REPEATS = ("answer", *CAPTIONED)  # these often hold another piece's words
LEFT_OUT = ("order_id", "query")  # so that f("A102") is the call f({"order_id": "A102"})
SHORTEST_QUOTE, SHORTEST_PHRASE = 7, 12  # in characters: alone, and among words of one's own


@dataclass(frozen=True)
class Piece:
    kind: str
    text: str
    step: str  # where it first appears, such as "2.1"

    @property
    def words(self) -> str:
        return words(self.text)


def words(text: str) -> str:
    """Without capitals and punctuation, and with a space at each end."""
    return f" {' '.join(w for w in re.findall(r'[a-z0-9_]+', text.lower()) if w not in LEFT_OUT)} "


def pieces(runs: Sequence[Run]) -> list[Piece]:
    found: dict[tuple[str, str], Piece] = {}
    for request, run in enumerate(runs, 1):
        for number in range(1, len(run.trace) + 1):
            for kind, text in _in_step(run, number):
                if text:
                    found.setdefault((kind, text), Piece(kind, text, f"{request}.{number}"))
    return list(found.values())


def _in_step(run: Run, number: int) -> Iterator[tuple[str, str]]:
    step = run.trace[number - 1]
    for sentence in re.split(r"(?<=\.) ", step.context.instructions):
        yield "rule", sentence
    for schema in step.context.tools:
        yield from [("tool", schema["name"]), ("description", schema["description"])]
    for message in step.context.messages:
        yield {"user": "request", "tool": "result"}.get(message.role, "answer"), message.text
        yield from (("call", str(call)) for call in message.calls)
    yield from (("call", str(call)) for call in step.reply.calls)
    yield from (("result", result.text) for result in step.observations)
    yield from [("answer", step.reply.text), ("answer", step.decision.answer or "")]
    if run.stop and number == len(run.trace) and run.answer is None:
        yield from [("ending", run.stop.detail), ("ending", run.stop.reason)]
        for rule in stop_rules(run, number):
            yield "limit", f"{rule.label} {rule.used} of {rule.limit}" if rule.due else ""
    yield from (("note", note) for note in replace(run, trace=run.trace[:number]).notices)
    for frame in frames(run):
        if frame.number == number and frame.part in CAPTIONED:
            yield frame.part, frame.sentence


def as_quote(given: Any) -> str:
    """Evidence may be words, or the thing itself, such as `run.steps[0].observations[0]`."""
    match given:
        case Message() | Reply():
            return as_quote([given.text, *given.calls])
        case Decision():
            return as_quote([given.answer or "", *given.calls])
        case Observation():
            return given.text
        case Stop():
            return given.detail
        case Tool():
            return given.name
        case {"description": description}:
            return str(description)
        case list() | tuple():
            return " ".join(map(as_quote, given))
    return str(given)


def held_whole(quote: str, among: Sequence[Piece]) -> list[Piece]:
    """The pieces that the quote holds from end to end, less those that are inside another."""
    quoted = words(quote)
    held = [piece for piece in among if piece.words in quoted]
    wider = {piece.words for piece in [*held, *closest(quote, among)]}
    return [p for p in held if not any(p.words in other for other in wider - {p.words})]


def closest(quote: str, among: Sequence[Piece]) -> list[Piece]:
    """The pieces that share the longest phrase with the quote. Several, if it fits them alike."""
    quoted = words(quote)

    def fit(piece: Piece) -> tuple[int, bool, bool]:
        shared = _shared(quoted, whole := piece.words)
        least = SHORTEST_QUOTE if shared == quoted else SHORTEST_PHRASE
        counts = shared == whole or len(shared.strip()) >= least
        return len(shared) * counts, shared == whole, piece.kind not in REPEATS

    fits = {piece: fit(piece) for piece in among}
    best = max(fits.values())
    return [piece for piece in among if fits[piece] == best] if best[0] else []


def _shared(quoted: str, whole: str) -> str:
    if quoted in whole or whole in quoted:
        return min(quoted, whole, key=len)
    ours, theirs = quoted.split()[:80], whole.split()  # the search is slow on a long log
    start, _, size = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    return f" {' '.join(ours[start : start + size])} "
