"""When the simulated model holds back. It would rather do nothing than half understand."""

import re
from collections.abc import Iterable

from agentlab.models.simulated.word_matching import PADDING, QUOTED, keywords
from agentlab.records import Schema

HARMLESS = (
    r"(get|find|look|lookup|check(?! ?(in|out)\b)|read|search|list|show|fetch|tell|describe|count|"
    r"calculate|compute|convert|work out|total|sum|translate|hand off)s?\b|"
    r"((returns?|gives?) )?(the|how|what)\b|\w+ of\b"
)
# "What is the postage?" asks for `postage`, but "What is the refund?" does not ask for `refund`.
DEEDS = "book call cancel charge deposit email message order post refund return transfer update"
REFUSAL = r"\b(don'?t|do not|never|no need|except|instead)\b|, not\b|^\W*no\b"
HEDGE = r"n't\b|\b(not|no|if|unless|without|but|or|maybe|later|yet|before|after|until|when)\b"
QUESTION = r"\?|^\W*(wh\w+|how|did|do|does|has|have|had|is|are|was|were|should|can|could|will)\b"
POLITE = r"\b((can|could|will|would) you|(can|could|may) i (get|have))\b[^?]*\??"


def only_looks(tool: Schema, request: str) -> bool:
    """Whether a needless call would do no harm, so far as the tool's first words show."""
    name = _name(tool)
    if re.match(HARMLESS, " ".join(name)) or re.match(HARMLESS, tool["description"].lower()):
        return True
    asks_for_it = rf"\W*(what|how (much|many))\b.*(?<!\bto )(?<!\bi )(?<!\bwe )\b{name[0]}\b"
    return name[0] not in DEEDS.split() and bool(re.match(asks_for_it, _own_words(request)))


def may_call(tool: Schema, request: str) -> bool:
    """A tool that may change something needs a plain order, with the tool's own verb in it."""
    words = _own_words(request)
    if re.search(REFUSAL, words):
        return False
    if only_looks(tool, request):
        return True
    if re.search(HEDGE, words) or re.search(QUESTION, re.sub(POLITE, "", words)):
        return False
    name, described = _name(tool), re.findall(r"\w+", tool["description"].lower())
    verbs = {name[0], *described[:1]}
    if name[0] in ("issue", "pay", "make", "give", "send", "start", "process"):
        verbs |= set(name) & set(DEEDS.split())  # "Refund it" is an order for `pay_refund`
    reported = set(re.findall(r"\bi (?:just )?(\w+)", words))  # "I spent", for "money spent"
    return bool(verbs & set(re.findall(r"\w+", words)) or reported & set(described))


def unused_words(request: str, vocabulary: set[str], values: Iterable[object]) -> list[str]:
    """The words and numbers that neither chose a tool nor went into its arguments."""
    used = set(_tokens(" ".join(map(str, values)).lower()))
    return [
        word
        for word in dict.fromkeys(_tokens(request))
        if not {word.lower(), word.lower().removesuffix("s")} & (used | PADDING)
        and (word[0].isdigit() or set(keywords(word)) - vocabulary)
    ]


def _tokens(text: str) -> list[str]:
    plain = re.sub(r"(?<=\d),(?=\d{3})|\.0+\b", "", text)  # so that 1,200.00 is 1200
    return re.findall(r"[^\W_]+", re.sub(r"(?<=\.\d)0\b", "", plain))


def _name(tool: Schema) -> list[str]:
    return re.split(r"[_\W]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool["name"]).lower())


def _own_words(request: str) -> str:
    """Without what it quotes, where a "not" or a question mark is only part of a value."""
    return re.sub(QUOTED, "", request).partition(": ")[0].lower().replace("\u2019", "'")
