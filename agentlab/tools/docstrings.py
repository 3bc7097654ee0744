"""What a tool's docstring says of the tool, and of each of its parameters."""

import re
from collections.abc import Collection

import docstring_parser

# Cuts a docstring into sections and reads none of them. The library reads each one alone, since
# from a whole docstring it would drop any section that it does not know.
SECTION = re.compile(
    r"""
    \S.*\n-{3,}\n (?: (?!\S.*\n-{3,}$) .+\n? | \n )*    # NumPy: from one underlined title on
    | (?: :(?:param|type)\b.*\n? (?:[ \t].*\n?|\n)* )+  # Sphinx: a run of fields
    | .+\n? (?:[ \t].*\n?|\n)*                          # any other line, and all indented under it
    """,
    re.MULTILINE | re.VERBOSE,
)


def read_docstring(docstring: str, names: Collection[str]) -> tuple[str, dict[str, str]]:
    """The description, and what is said of each name. All other text stays in the description."""
    description, about = "", dict[str, str]()
    for section in SECTION.findall(docstring):
        entries = _entries(section)
        about |= {name: text for name, text in entries if name in names}
        listed = [name for name, _ in entries]
        if not listed or not all(name in names and listed.count(name) == 1 for name in listed):
            description += section
    return description.strip(), about


def _says_more_than_a_type(entry: object) -> bool:
    """As in `speed : {'slow', 'fast'}`. The schema has the type, but it would lose this."""
    written = getattr(entry, "type_name", None) or "str"
    return not re.fullmatch(r"[\w.]+(\[.*\])?( (or|of|\|) [\w.]+(\[.*\])?)*", written)


def _entries(section: str) -> list[tuple[str, str]]:
    """Each entry's name and text. The name is blank if it is about anything but a parameter."""
    try:
        parsed = docstring_parser.parse(f"Summary.\n\n{section}")
    except (docstring_parser.ParseError, IndexError):  # the second, for a field with no name
        return []
    if parsed.style != docstring_parser.Style.GOOGLE and any(
        map(_says_more_than_a_type, parsed.meta)
    ):
        return []
    return [
        (getattr(entry, "arg_name", "").strip(), " ".join((entry.description or "").split()))
        for entry in parsed.meta
    ]
