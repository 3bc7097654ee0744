"""Work out whose each notebook is, and how far each learner has come."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agentlab.cli.folder import DEFAULT_FOLDER
from agentlab.cli.handed_in import LESSONS, Item, keep_furthest, read_item, tidy
from agentlab.course.lessons import all_exercises

ENDING = r"(?i)\.(ipynb.*|zip|rar|7z|tar|tgz|tar\.gz|html|pdf)$"
COPY_MARKS = r"(?i)\bcopy of\b|\bcopy ?\d*\b|\(\d+\)|\bcheckpoint\b|^untitled\d*|(?<= )[ -]\d+$"


@dataclass
class Progress:
    results: dict[str, dict[str, str]] = field(default_factory=dict)  # by learner, then exercise
    skipped: list[str] = field(default_factory=list)  # what could not be read, and why
    notes: list[str] = field(default_factory=list)  # guesses about whose work is whose


def read_folder(folder: Path) -> Progress:
    """One learner for each thing in `folder`, unless it is itself one learner's work folder."""
    progress, name = Progress(), tidy(folder.name)
    top = read_item(folder) or Item("")
    progress.skipped = [f"{f.path or name}: {f.problem}" for f in top.files() if f.problem]
    if (folder / "images" / "anatomy.svg").exists():
        progress.results[name] = _furthest(list(top.files()))
        return progress
    spellings: dict[str, str] = {}
    files: defaultdict[str, list[Item]] = defaultdict(list)
    for owner, item in _owners(top, progress.notes):
        key = " ".join(owner.casefold().replace("_", " ").split())  # Asha Rao is asha_rao
        files[spellings.setdefault(key, owner)] += item.files()
    if len(nameless := files.get("", [])) > 1:
        progress.notes.append(
            f"{len(nameless)} notebooks have no learner's name, so they share the row {name}."
        )
    if nameless:
        files[name] += files.pop("")
    progress.results = {learner: _furthest(theirs) for learner, theirs in files.items()}
    return progress


def _owners(group: Item, notes: list[str], prefix: str = "") -> Iterator[tuple[str, Item]]:
    """Someone who has handed in an empty folder is listed too."""
    contents = group.contents or []
    with_work = [item for item in contents if any(item.files())]
    for item in contents:
        is_alone = len(with_work) == 1
        if _is_group(item, is_alone):
            notes.append(f"{item.path} was read as several learners' work.")
            # Two sections may each have an Asha.
            yield from _owners(item, notes, prefix if is_alone else f"{prefix}{_owner(item)}/")
        else:
            yield f"{prefix}{_owner(item)}".rstrip("/"), item


def _is_group(folder: Item, is_alone: bool) -> bool:
    """Whether it holds several learners, as "Submissions" or "Section A" does."""
    inside = [item for item in folder.contents or [] if any(item.files())]
    folders = [item for item in inside if item.contents is not None]
    if is_alone and _share_a_lesson(folders):
        return True
    if any(_owner(item) in ("", DEFAULT_FOLDER) for item in inside):
        return False  # it holds a lesson under its own name, or a work folder
    if len(inside) == 1:
        return _is_group(inside[0], is_alone)
    # Alone, it is a wrapper. Beside others, it must hold the same lesson under two names.
    return (is_alone and len(folders) > 1) or _share_a_lesson(inside)


def _share_a_lesson(items: list[Item]) -> bool:
    lessons = Counter(lesson for item in items for lesson in _lessons_in(item))
    return any(count > 1 for count in lessons.values())


def _owner(item: Item) -> str:
    """A folder's name, or what is left of a name such as "Asha - 02_tools (1).ipynb"."""
    name = re.sub(ENDING, "", item.name)
    if item.contents is not None and not LESSONS.search(name):
        return name
    return re.sub(COPY_MARKS, "", LESSONS.sub("  ", name)).strip(" _-.\u2013")


def _lessons_in(item: Item) -> set[str]:
    return {lesson_of(exercise) for file in item.files() for exercise in file.results}


def _furthest(files: list[Item]) -> dict[str, str]:
    """Of several copies of a lesson, the best result counts."""
    results: dict[str, str] = {}
    for file in files:
        for exercise, result in file.results.items():
            keep_furthest(results, exercise, result)
    seen = {lesson_of(exercise) for exercise in results}
    for exercise in {exercise for file in files for exercise in file.lacks}:
        keep_furthest(results, exercise, "not in edition")
    for file in (file for file in files if file.problem):
        named = LESSONS.search(file.name)  # if not, it could be any lesson that is missing
        for exercise in all_exercises():
            lesson = lesson_of(exercise)
            if named[0].startswith(lesson) if named else lesson not in seen:
                keep_furthest(results, exercise, "unreadable")
    return results


def lesson_of(exercise: str) -> str:
    return exercise.partition("-")[0]
