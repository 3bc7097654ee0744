"""Which messages to keep when they do not all fit."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from agentlab.history import last_request
from agentlab.records import Message


def window(
    messages: Sequence[Message],
    limit: int,
    size: Callable[[Message], int] = attrgetter("tokens"),
) -> list[Message]:
    """The newest messages that fit in `limit`, cut only where a model can follow.

    The current request and the latest step always stay, even over the limit. A call stays or
    goes together with its results, and the window starts at a user message.
    """
    end, request = len(messages), last_request(messages)
    if request is None:
        return list(messages)
    if end <= limit and messages[0].role == "user" and sum(map(size, messages)) <= limit:
        return list(messages)  # they all fit
    room = limit - size(messages[request])

    # First the steps of the current task, newest first. Each begins with an assistant message.
    start = end
    for i in reversed(range(request + 1, end)):
        room -= size(messages[i])
        if room < 0 and start < end:
            return [messages[request], *messages[start:]]
        if messages[i].role == "assistant":
            start = i

    # Then earlier tasks, each whole or not at all.
    start = request
    for i in reversed(range(request)):
        room -= size(messages[i])
        if room < 0:
            break
        if messages[i].role == "user":
            start = i
    return list(messages[start:])
