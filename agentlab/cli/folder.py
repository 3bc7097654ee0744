"""Copy the course into a learner's own folder, and hold a folder on one edition."""

import os
import shutil
import tempfile
from pathlib import Path

from agentlab.files.disk import when_free, write_file

PACKAGE = Path(__file__).resolve().parent.parent
DEFAULT_FOLDER = "my-agentlab"
FIRST_LESSON = "00_start_here.ipynb"
NO_SOLUTIONS_FILE = ".no-solutions"  # so that a later, plain start does not add them
HELD = ".held"  # a copy of the package, since lessons run only on the package that they came with


def course_folder() -> Path:
    """A wheel carries the lessons inside the package. A checkout keeps them beside it."""
    installed = PACKAGE / "notebooks"
    return installed if installed.is_dir() else PACKAGE.parent / "notebooks"


def copy_course(target: Path, solutions: bool = True) -> list[str]:
    """Copy each file that is missing, and return their paths in the course."""
    course = held_package(target) / "notebooks" if is_held(target) else course_folder()
    if not solutions:
        target.mkdir(parents=True, exist_ok=True)
        (target / NO_SOLUTIONS_FILE).touch()
    copied = []
    for name in course_files(course, solutions=not (target / NO_SOLUTIONS_FILE).exists()):
        if not os.path.lexists(target / name):
            write_file(target / name, (course / name).read_bytes())
            copied.append(name)
    return copied


def course_files(course: Path, solutions: bool) -> list[str]:
    patterns = ["*.ipynb", "images/*.svg", *["solutions/*.ipynb"] * solutions]
    paths = [path for pattern in patterns for path in sorted(course.glob(pattern))]
    return [path.relative_to(course).as_posix() for path in paths]


def held_package(target: Path) -> Path:
    return target / HELD / "agentlab"


def is_held(target: Path) -> bool:
    return held_package(target).is_dir()


def hold(target: Path) -> None:
    """Keep today's package and lessons in the folder: all of them, or after a crash none."""
    (target / HELD).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target / HELD) as drafts:
        draft = Path(drafts, "agentlab")
        shutil.copytree(PACKAGE, draft, ignore=shutil.ignore_patterns("__pycache__", "notebooks"))
        for name in course_files(course_folder(), not (target / NO_SOLUTIONS_FILE).exists()):
            write_file(draft / "notebooks" / name, (course_folder() / name).read_bytes())
        when_free(lambda: draft.rename(held_package(target)))


def release(target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target / HELD) as trash:
        # Moved first, so that half a package is never run.
        when_free(lambda: held_package(target).rename(Path(trash, "agentlab")))
    shutil.rmtree(target / HELD)
