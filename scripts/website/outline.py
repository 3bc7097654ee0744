"""The course's outline: lessons from their sources, with the README's parts and summaries."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import build
import fast_path

README = build.NOTEBOOKS.parent / "README.md"
PART = re.compile(r"^### (Part \w+): (.+)\n+([^|#]*)((?:\|.*\n)+)", re.MULTILINE)
ROW = re.compile(r"^\| \[[^]]*\]\(notebooks/(\w+)\.ipynb\) \| (.+?) \|", re.MULTILINE)
EXTRAS = {
    "python_primer": "the Python that the course uses, beyond functions, lists and dicts",
    "connect_a_real_model": "use a free host, a free chatbot, or a model on your own computer",
    "glossary": "the course's words, and what other people call the same things",
}


@dataclass(frozen=True)
class Lesson:
    source: Path
    summary: str = ""  # in Markdown

    @property
    def stem(self) -> str:
        return self.source.stem

    @property
    def title(self) -> str:
        return build.title(self.source)

    @property
    def number(self) -> str:
        return re.match(r"\d*", self.stem)[0]

    @property
    def name(self) -> str:
        return self.title.removeprefix(f"{self.number}. ")

    @property
    def on_fast_path(self) -> bool:
        return self.stem in fast_path.STOPS

    @property
    def read(self) -> str:
        """An address from the site's root, as `run` is."""
        return f"read/{self.stem}.html"

    @property
    def run(self) -> str:
        return f"run/lab/index.html?path={self.stem}.ipynb"


@dataclass(frozen=True)
class Part:
    label: str
    name: str
    about: str  # in Markdown
    lessons: list[Lesson] = field(default_factory=list)


def outline(sources: list[Path], readme: str) -> list[Part]:
    """A lesson that the README does not list joins the part of the lesson before it."""
    parts, listed = [], {}
    for label, name, about, table in PART.findall(readme):
        parts.append(Part(label, name, about.strip()))
        listed |= {stem: (parts[-1], summary) for stem, summary in ROW.findall(table)}
    part = parts[0] if parts else Part("The course", "lessons", "")
    extras = Part("Optional", "at your side", "Open these when you need them.")
    parts = [*(parts or [part]), extras]
    for source in sources:
        if source.name[0].isdigit():
            part, summary = listed.get(source.stem, (part, ""))
            part.lessons.append(Lesson(source, summary))
        else:
            extras.lessons.append(Lesson(source, EXTRAS.get(source.stem, "")))
    return [part for part in parts if part.lessons]
