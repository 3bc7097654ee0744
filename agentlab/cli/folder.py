"""Copy the course into a learner's own folder."""

import os
from pathlib import Path

from agentlab.files.disk import write_file

PACKAGE = Path(__file__).resolve().parent.parent
DEFAULT_FOLDER = "my-agentlab"
FIRST_LESSON = "00_start_here.ipynb"
NO_SOLUTIONS_FILE = ".no-solutions"  # so that a later, plain start does not add them


def course_folder() -> Path:
    """A wheel carries the lessons inside the package. A checkout keeps them beside it."""
    installed = PACKAGE / "notebooks"
    return installed if installed.is_dir() else PACKAGE.parent / "notebooks"


def copy_course(target: Path, solutions: bool = True) -> tuple[list[Path], list[Path]]:
    """Copy each file that is missing. Return those copied and those left as they were."""
    course = course_folder()
    copied, kept = [], []
    if not solutions:
        target.mkdir(parents=True, exist_ok=True)
        (target / NO_SOLUTIONS_FILE).touch()
    solutions = not (target / NO_SOLUTIONS_FILE).exists()
    for pattern in ["*.ipynb", "images/*.svg", *["solutions/*.ipynb"] * solutions]:
        for original in sorted(course.glob(pattern)):
            copy = target / original.relative_to(course)
            if os.path.lexists(copy):
                kept.append(copy)
            else:  # whole or not at all, since half a lesson would be kept for ever
                write_file(copy, original.read_bytes())
                copied.append(copy)
    return copied, kept
