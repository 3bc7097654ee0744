"""What agentlab's own files share: records as JSON, a format version, and clear refusals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pydantic

from agentlab.files.disk import json_bytes, read_json_file
from agentlab.json_text import MAX_DEPTH
from agentlab.keys import without_keys
from agentlab.tools.validation import explain

Json = dict[str, Any]
MAX_FILE_DEPTH = 2 * MAX_DEPTH  # these files hold a model's JSON inside their own
DAMAGE = (ValueError, TypeError, LookupError, AttributeError)


@cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(kind)


def dump(record: Any, **options: Any) -> Any:
    """A record as plain JSON values, without the fields that hold their default."""
    kind: Any = type(record)
    options |= {"mode": "json", "exclude_defaults": True, "fallback": str}
    return _adapter(kind).dump_python(record, **options)


def stored_bytes(value: Any) -> bytes:
    """One line of JSON with no key in it, wherever in a run a key may have been typed."""
    return without_keys(json_bytes(value).decode()).encode().strip()


def restore(kind: Any, value: Any) -> Any:
    return _adapter(kind).validate_python(value)


def describe(error: Exception) -> str:
    return explain(error) if isinstance(error, pydantic.ValidationError) else f"{error!r}."


@dataclass(frozen=True)
class Format:
    """A kind of file. To change one, add a migration: that is what makes a new version."""

    kind: str
    migrations: Sequence[Callable[[Json], Json]] = ()  # from version 1 to 2, from 2 to 3, ...

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    @property
    def header(self) -> Json:
        return {"format": f"agentlab-{self.kind}", "version": self.version}

    @contextmanager
    def opened(
        self, path: Path, read: Callable[[Path, int], Any] = read_json_file
    ) -> Iterator[Json]:
        """Give the file's JSON in today's version. If it or the `with` block fails, say why."""
        try:
            stored = read(path, MAX_FILE_DEPTH)
        except ValueError as error:
            raise ValueError(f"{path} cannot be opened: {error}. Get a fresh copy.") from None
        with self.checked(stored, path) as migrated:
            yield migrated

    @contextmanager
    def checked(self, stored: Any, path: Path | str) -> Iterator[Json]:
        """The same, for JSON that has been read. `path` says where it came from."""
        if not isinstance(stored, dict) or stored.get("format") != self.header["format"]:
            raise ValueError(
                f"{path} is not an agentlab {self.kind}. Check that you named the right file."
            )
        version = stored.get("version")
        if type(version) is not int or version < 1:
            raise ValueError(
                f"{path} is damaged. Its version is {version!r:.20}. Get a fresh copy."
            )
        if version > self.version:
            raise ValueError(
                f"{path} was written by a newer agentlab: it has format version {version}, and "
                f"this one reads up to version {self.version}. Update agentlab to open it."
            )
        try:
            for migrate in self.migrations[version - 1 :]:
                stored = migrate(stored)
            yield stored
        except DAMAGE as error:
            raise ValueError(f"{path} is damaged. {describe(error)} Get a fresh copy.") from None
