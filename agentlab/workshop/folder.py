"""Copy the course into a learner's own folder."""

import shutil
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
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
            copy.parent.mkdir(parents=True, exist_ok=True)
            try:
                # Mode "x" refuses to replace anything, even a file made a moment ago.
                with original.open("rb") as reading, copy.open("xb") as writing:
                    shutil.copyfileobj(reading, writing)
                copied.append(copy)
            except FileExistsError:
                kept.append(copy)
    return copied, kept
