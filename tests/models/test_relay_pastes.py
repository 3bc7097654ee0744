"""Pastes that could be read in a wrong way, and those that a real model made."""

import pytest

from agentlab import Context, Message, connect
from agentlab.models.recording import SHIPPED
from agentlab.models.relay.reading import (
    Confirmed,
    Unconfirmed,
    Unreadable,
    accept_paste,
    read_paste,
)
from helpers import add

CONTEXT = Context(messages=[Message("user", "Sum?")], tools=[add.schema])
CALL = '{"name": "add", "arguments": {}}'
CALLS = f'{{"calls": [{CALL}]}}'


@pytest.fixture(params=["\n", " "], ids=["debugger", "cell"])
def carried(request):
    """A cell's input line turns line breaks into spaces."""
    return lambda paste: paste.replace("\n", request.param)


@pytest.mark.parametrize(
    "paste",
    [
        f"If you confirm, I would send {CALLS}. Shall I?",
        'I will look.\n```json\n{"name": "add", "args": {"a": 1}}\n```',
        '"port": "Wick"}}]}',
        'It is at noon."}',
        '{"answer": "YOUR WORDS TO THE USER"}',
        f'```\n{{"calls": [{CALL},]}}\n```\nThen:\n```\n{{"answer": "Done"}}\n```',
        f'Well:\n```\n{{"answer": "Done"}}\n```\n```\n{{"calls": [{CALL},]}}\n```',
        f'{{\n// two\n"calls": [\n{CALL},\n{{"name": "b"}}]}}',
        f'lls": [\n{CALL}\n]}}',
        f"[\n{CALL},\n{CALL}\n]",
        f'Sure:\n```json\n{{"tool_calls": [{CALL}]}}\n```',
        'Sure:\n```json\n{"name": "add", "parameters": {}}\n```',
        CALLS.replace('"', '\\"'),
        'The format is {"answer": "YOUR WORDS TO THE USER"}. Your order has shipped.',
    ],
)
def test_json_that_may_not_be_the_reply_is_asked_for_again(paste, carried):
    with pytest.raises(Unreadable):
        accept_paste(Confirmed(carried(paste)), CONTEXT)


@pytest.mark.parametrize(
    "paste",
    [
        f'```json id="k3j2h1"\n{CALLS}\n```',
        f'json id="k3j2h1"\n{CALLS}',
        f"I will add them.\n{CALLS}\nTell me what it says.",
        f"Thought for 4s\n\n{CALLS}",
        f"Thought for 1m 12s\n{CALLS}",
        f"**My reply:**\n{CALLS}",
    ],
)
def test_a_clear_reply_is_used_with_no_question(paste, carried):
    assert [call.name for call in accept_paste(carried(paste), CONTEXT).calls] == ["add"]


@pytest.mark.parametrize(
    ("paste", "kept"),
    [
        ("It is 13.", "It is 13."),
        ("https://chat.example/c/6789", "https://chat.example/c/6789"),
        ('A quiz:\n```json\n{"question": "2+2?", "answer": "4"}\n```', "2+2?"),
        ('{"answer": "You may:", "options": ["refund", "exchange"]}', "exchange"),
        ("This is the real answer. " * 9 + '\n{"answer": "See above."}', "See above."),
        (f"If you confirm, I would send\n{CALLS}", "add"),
        (f"{CALLS}\nis what I would send.", "add"),
    ],
)
def test_what_may_be_a_mistake_is_used_only_once_confirmed(paste, kept, carried):
    with pytest.raises(Unconfirmed):
        accept_paste(carried(paste), CONTEXT)
    reply = accept_paste(Confirmed(carried(paste)), CONTEXT)
    assert kept in (reply.text or reply.calls[0].name)


def test_a_closing_think_tag_inside_an_answer_stays():
    assert read_paste('Sure: {"answer": "A.</think>B"}', CONTEXT).text == "A.</think>B"


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*-large.json")), ids=lambda path: path.stem)
def test_each_recorded_reply_is_what_its_paste_says(path):
    file = connect(f"replay:{path}")._file
    assert file.exchanges
    for exchange in file.exchanges:
        context = file.pieces.unpack(exchange.context)
        assert read_paste(exchange.reply.raw["pasted"], context) == exchange.reply
