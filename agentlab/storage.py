"""What agentlab's own files share: records as JSON, a format version, and clear refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pydantic

from agentlab.jsontext import MAX_DEPTH, read_json_file
from agentlab.schemas import explain


@cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def dump(record: Any, **options: Any) -> Any:
    """A record as plain JSON values, without the fields that hold their default."""
    kind: Any = type(record)
    options |= {"mode": "json", "exclude_defaults": True, "fallback": str}
    return _adapter(kind).dump_python(record, **options)


def restore(kind: Any, value: Any) -> Any:
    return _adapter(kind).validate_python(value)


@contextmanager
def opened(path: Path, kind: str, version: int) -> Iterator[dict[str, Any]]:
    """Give the file's JSON. If it cannot be read, here or in the `with` block, say why."""
    try:
        # These files hold a model's JSON inside their own, so they may go deeper.
        stored = read_json_file(path, max_depth=2 * MAX_DEPTH)
    except ValueError as error:
        raise ValueError(f"{path} cannot be opened: {error}. Get a fresh copy.") from None
    if not isinstance(stored, dict) or stored.get("format") != f"agentlab-{kind}":
        raise ValueError(f"{path} is not an agentlab {kind}. Check that you named the right file.")
    if stored.get("version") != version:
        raise ValueError(
            f"{path} has format version {stored.get('version')!r:.20}, and this agentlab reads "
            f"version {version}. Update agentlab to open it."
        )
    try:
        yield stored
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        problem = explain(error) if isinstance(error, pydantic.ValidationError) else f"{error!r}."
        raise ValueError(f"{path} is damaged. {problem} Get a fresh copy.") from None
