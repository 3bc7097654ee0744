"""Reading and writing the files that users keep."""

import errno
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from agentlab.json_text import MAX_DEPTH, read_json

Result = TypeVar("Result")

MAX_FILE_BYTES = 100_000_000
BUSY_PAUSES = (0.01, 0.02, 0.05, *[0.1] * 30)  # seconds


def decode(data: bytes, errors: str = "strict") -> str:
    """The text of a user's file, in UTF-8 or in the UTF-16 that PowerShell writes."""
    return data.decode(json.detect_encoding(data), errors)


def read_json_file(path: Path, max_depth: int = MAX_DEPTH, if_blank: Any = None) -> Any:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB")
    text = decode(when_free(path.read_bytes))
    return read_json(text, max_depth) if text.strip() else if_blank


def json_bytes(value: Any, indent: int | None = None) -> bytes:
    text = json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False) + "\n"
    return text.encode(errors="backslashreplace")  # half an emoji becomes a JSON escape


def write_json_file(path: Path, value: Any) -> None:
    write_file(path, json_bytes(value, indent=2))


def write_file(path: Path, data: bytes, *, private: bool = False, any_size: bool = False) -> None:
    """Write beside the file and then swap, so that a crash leaves the old file whole."""
    if len(data) > MAX_FILE_BYTES and not any_size:
        raise ValueError(f"{path} was not written: it would be too large to open again.")
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()  # through a link, and not over it
    if path.exists() and not os.access(path, os.W_OK):  # a swap would ignore that it is read-only
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    # Each writer has a draft of its own, so the last to finish wins and the file is always whole.
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # a private file stays private
                draft.chmod(0o600 if private else path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        when_free(lambda: draft.replace(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def when_free(use: Callable[[], Result]) -> Result:
    """Windows refuses a file that OneDrive, a virus scanner or another kernel has open just now."""
    if sys.platform != "win32":
        return use()
    for pause in BUSY_PAUSES:
        with suppress(PermissionError):
            return use()
        time.sleep(pause)
    try:
        return use()
    except PermissionError as error:
        advice = f"{error.strerror}. If the file is open in another program, close it there"
        raise PermissionError(error.errno, advice, error.filename) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other kernels from the file, by way of a hidden one beside it."""
    from filelock import FileLock

    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path.with_name(f".{path.name}.lock"), timeout=30))
        except OSError:
            if os.access(path.parent, os.W_OK):  # else we can only read, which needs no lock
                raise
        yield
