"""A zip file as folders and files, whichever system made it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO
from zipfile import ZipFile, ZipInfo

IS_UTF_8 = 0x800  # a flag on each name


@dataclass
class Zipped:
    """Used like a Path. zipfile.Path would search every name in the file to list each folder."""

    archive: ZipFile
    name: str = ""
    info: ZipInfo | None = None  # for a file
    children: dict[str, "Zipped"] = field(default_factory=dict)

    def is_dir(self) -> bool:
        return self.info is None

    def is_file(self) -> bool:
        return self.info is not None

    def iterdir(self) -> list["Zipped"]:
        return list(self.children.values())

    def open(self, mode: str) -> IO[bytes]:
        return self.archive.open(self.info or self.name)


def top_of(archive: ZipFile) -> Zipped:
    top = Zipped(archive)
    for info in archive.infolist():
        place, parts = top, re.split(r"[/\\]", _name(info))  # Windows PowerShell writes backslashes
        for part in parts:
            if part not in ("", "."):
                place = place.children.setdefault(part, Zipped(archive, part))
        if parts[-1] not in ("", "."):
            place.info = info
    return top


def _name(info: ZipInfo) -> str:
    if not info.flag_bits & IS_UTF_8:
        with suppress(UnicodeError):  # a Mac writes UTF-8, and does not say so
            return info.filename.encode("cp437").decode()
    return info.filename
