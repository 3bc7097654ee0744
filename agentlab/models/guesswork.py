"""How the simulated model finds words and argument values in a sentence."""

import re
from collections.abc import Sequence
from typing import Any

from agentlab.records import Schema

FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about all also am an and any are as at be but by can could did do does find for from
        get give got has have how i if in is it its just know like look many me much my
        need needs no not now of on one or our out please s say says should show so some t tell
        thanks that the their them then there these they this to today up us use want was we what
        which who will with would you your""",
    )
)
ID = r"\b[A-Za-z]{1,5}-?\d{2,}\b"
NUMBER = r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)"
QUOTED = r"[\"\u201c](.+?)[\"\u201d]|(?<!\w)['\u2018](.+?)['\u2019](?!\w)"
OPERATORS = {"times": "*", "x": "*", "plus": "+", "minus": "-", "divided by": "/"}


def keywords(text: str) -> list[str]:
    """The words that carry meaning, cut down so that `returning` matches `returns`."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    stems = [re.sub(r"(?<=...)(ing|ed|ies|es|e|s|y)$", "", w) for w in words if w not in FILLER]
    return [stem[:6] for stem in stems if len(stem) > 1]


def find_ids(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(ID, text)))


def guess_arguments(
    schema: Schema, request: str, tool_words: set[str], known: Sequence[str]
) -> list[dict[str, Any]]:
    """One set of arguments for each call that the request asks for. Some may be missing."""
    required, taken = schema.get("required", []), list[Any]()
    found = {
        name: _candidates(name, _resolve(about, schema), request, tool_words, known)
        for name, about in schema.get("properties", {}).items()
    }

    def take(name: str) -> dict[str, Any]:
        unused = list(found[name])
        for value in taken:
            if value in unused:
                unused.remove(value)
        taken.extend(unused[:1])
        return {name: unused[0]} if unused else {}

    guesses: list[dict[str, Any]] = [{}]
    for name, about in schema.get("properties", {}).items():
        # Loose words are too weak a reason to overrule a default.
        if name in required or about.get("type") != "string" or "enum" in about:
            guesses[0] |= take(name)
    # Values left over for every required parameter, and an "and", mean that more calls are wanted.
    while required and re.search(r",|\b(and|or)\b", re.sub(QUOTED, "", request)):
        more = {key: value for name in required for key, value in take(name).items()}
        if len(more) < len(required):
            break
        guesses.append(more)
    return guesses


def _resolve(about: Schema, root: Schema) -> Schema:
    about = about.get("anyOf", [about])[0]
    return dict(root.get("$defs", {}).get(about.get("$ref", "").rpartition("/")[2], about))


def _candidates(
    name: str, about: Schema, request: str, tool_words: set[str], known: Sequence[str]
) -> list[Any]:
    kind = about.get("type", "string")
    if "enum" in about:
        places = [(request.lower().find(str(value).lower()), value) for value in about["enum"]]
        return [value for place, value in sorted(places, key=lambda p: p[0]) if place >= 0]
    if kind == "array":
        untyped = {"type": "number" if re.search(NUMBER, request) else "string"}
        items = _candidates(
            name.rstrip("s"), about.get("items") or untyped, request, tool_words, known
        )
        return [items] if items else []
    if kind == "boolean":
        return [True] if set(keywords(name)) & set(keywords(request)) else []
    if kind in ("integer", "number"):
        numbers = [n.replace(",", "") for n in re.findall(NUMBER, re.sub(ID, "", request))]
        return [float(n) if "." in n else int(n) for n in numbers if len(n) < 100]
    if kind != "string":
        return []
    if re.search(r"(^|_)(id|number|code)$", name):
        earlier = [found for text in known for found in find_ids(text)]
        return find_ids(request) or re.findall(r"\b\d{3,}\b", request) or earlier[-1:]
    return _phrases(name, request, tool_words)


def _phrases(name: str, request: str, tool_words: set[str]) -> list[str]:
    if quoted := [double or single for double, single in re.findall(QUOTED, request)]:
        return quoted + re.findall(r"(?<=[^.?!] )[A-Z]\w+", re.sub(QUOTED, ",", request))
    if "expr" in name:
        for word, sign in OPERATORS.items():
            request = re.sub(rf"\b{word}\b", sign, request)
        return [
            sum_.strip()
            for sum_ in re.findall(r"[(\d][\d\s.()]*[-+*/][-+*/\d\s.()]*[\d)]", request)
        ]
    if re.search("text|sentence|message|question|query|note|reason", name):
        return [(request.partition(": ")[2] or request).strip()]

    # What is left once filler and the tool's own words are gone, such as "New York" or "kettle".
    def kept(word: re.Match[str]) -> str:
        stems = keywords(word[0])
        is_value = re.search(r"[^\W\d]\d|\d-\d|@", word[0]) or (
            stems and stems[0] not in tool_words
        )
        return word[0] if is_value else ","

    marked = re.sub(r"\w[\w@.-]*\w|\w", kept, request)
    phrases = [p.strip() for p in re.split(r"[,;:?!'\u2019]|\.(?!\w)", marked) if p.strip()]
    names = [n for n in re.findall(r"[A-Z][\w-]*(?: [A-Z][\w-]*)*", ", ".join(phrases))]
    names = [n for n in names if not request.startswith(n) or n == request.strip(" .")]
    # Without capitals to go by, trust only a plain list, or else the last phrase.
    return names or (phrases if re.search(r"\band\b", request) else phrases[-1:])
