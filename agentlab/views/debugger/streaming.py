"""Watching a model's turn from a debugger: its words as they come, the wait, and any warning."""

import copy
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agentlab.loop.turn import WATCH_MODEL
from agentlab.models.live import LiveModel
from agentlab.models.live.rate_limits import COUNTDOWN
from agentlab.records import Context, Model, ModelError, Reply

Tell = Callable[[dict[str, object]], object]  # sends one small message to web/working.js
REFUSES_STREAMS = re.compile(r"said: (?=.*\bstream).*(support|verif|cannot|allow|permit)", re.I)
GAP_SECONDS = 0.1  # Jupyter drops messages that come too fast


@contextmanager
def counting_down(tell: Tell) -> Iterator[None]:
    """Show the wait that a server asks for, whichever part or child called the model."""
    told = 0

    def count(name: str, left: int) -> None:
        nonlocal told
        if left != told:
            tell({"model": name, "left": left} if left else {"model": None})
        told = left

    token = COUNTDOWN.set(count)
    try:
        yield
    finally:
        COUNTDOWN.reset(token)


@contextmanager
def watching_model(model: Model, tell: Tell, warned: list[str]) -> Iterator[None]:
    """For this turn only, since the agent may be run from a cell next."""

    def watch(called: Model) -> Model:
        return (
            _telling(called, tell) if called is model and isinstance(called, LiveModel) else called
        )

    token = WATCH_MODEL.set(watch)
    # This also forgets which warnings Python has shown once already.
    with warnings.catch_warnings(record=True) as caught:
        try:
            yield
        finally:
            WATCH_MODEL.reset(token)
            if isinstance(model, LiveModel):
                tell({"model": None})
            warned[:] = dict.fromkeys([*warned, *(str(each.message) for each in caught)])


def _telling(model: LiveModel, tell: Tell) -> Model:
    unsent: list[str] = []
    told_at = -GAP_SECONDS

    def on_text(piece: str) -> None:
        unsent.append(piece.encode(errors="replace").decode())  # half an emoji cannot be sent
        if model.on_text:
            model.on_text(piece)

    def on_wait(seconds: float) -> None:
        nonlocal told_at
        if seconds < told_at:  # the request was sent again
            told_at = -GAP_SECONDS
        if seconds - told_at >= GAP_SECONDS and (unsent or told_at < int(seconds)):
            tell({"model": model.source.name, "seconds": int(seconds), "text": "".join(unsent)})
            told_at = seconds
            unsent.clear()
        if model.on_wait:
            model.on_wait(seconds)

    watched = copy.copy(model)
    watched.on_text, watched.on_wait = on_text, on_wait

    def ask(context: Context) -> Reply:
        try:
            return watched(context)
        except ModelError as error:
            # The stream was our idea, so a server that refuses one must still work here.
            if model.on_text or not REFUSES_STREAMS.search(str(error)):
                raise
        watched.on_text = None
        return watched(context)

    return ask
