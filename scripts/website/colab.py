"""The site's `colab` folder: a copy of each lesson for Google Colab, and the package to install.

Colab opens one notebook with nothing beside it, so a copy needs the site's address for the package
and for its links. The build does not know that address: download.js fills it in.
"""

import base64
import os
import re
import shutil
import subprocess
from html import escape
from pathlib import Path

from jinja2 import Template
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import build
from website.downloads import ROOT
from website.outline import README, outline

FILES = Path(__file__).with_name("colab_files")
PICTURE = re.compile(r"!\[([^\]]*)\]\((images/[\w-]+\.svg)\)")
LINK = re.compile(r"\]\((?:(\w+)\.ipynb(#[^)]*)?|(#[^)]*))\)")


def write_colab(folder: Path) -> None:
    folder.mkdir()
    wheel = write_wheel(folder)
    for source in build.SOURCES:
        text = build.as_text(colab_copy(source, wheel))
        (folder / f"{source.stem}.ipynb").write_text(text, "utf-8", newline="\n")
    parts = outline(build.SOURCES, README.read_text("utf-8"))
    page = Template(_text("index.html"), autoescape=True).render(parts=parts, wheel=wheel)
    (folder / "index.html").write_text(page, "utf-8", newline="\n")
    shutil.copy(FILES / "download.js", folder)


def write_wheel(folder: Path) -> str:
    """The package is not on PyPI, and a repository may hold another edition than the site does."""
    uv = os.environ.get("UV", "uv")  # `uv run` says where it is
    options = ["--quiet", "--wheel", "--no-create-gitignore", "--out-dir", folder]
    subprocess.run([uv, "build", *options, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    return wheel.name


def colab_copy(source: Path, wheel: str) -> NotebookNode:
    notebook = build.for_learners(build.read_lesson(source))
    setup = [
        new_markdown_cell(_text("note.md"), id="colab-note"),
        new_code_cell(_text("install.txt").replace("<<wheel>>", wheel), id="colab-install"),
    ]
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells += [*setup, cell]
            setup = []
        else:
            cell.source = LINK.sub(lambda link: f"]({_on_the_site(link, source)})", cell.source)
            cells += _with_pictures_apart(cell)
    notebook.cells = cells
    return notebook


def _on_the_site(link: re.Match[str], source: Path) -> str:
    """A section is on the page to read. A whole lesson is to be run, so it is in Colab's list."""
    stem, section = link[1] or source.stem, link[2] or link[3] or ""
    if section or stem == "glossary":
        return f"../read/{stem}.html{section}"
    return f"../colab/index.html#{stem}"


def _with_pictures_apart(cell: NotebookNode) -> list[NotebookNode]:
    """Colab's Markdown shows no embedded SVG, but an output does. So each picture gets a cell."""
    cell.source, *rest = (piece.strip() for piece in PICTURE.split(cell.source))
    cells = [cell]
    for number in range(0, len(rest), 3):
        description, file, after = rest[number : number + 3]
        cells.append(_picture(description, file, f"{cell.id}-picture-{number}"))
        cells.append(new_markdown_cell(after, id=f"{cell.id}-after-{number}"))
    return [each for each in cells if each.source]


def _picture(description: str, file: str, cell_id: str) -> NotebookNode:
    data = base64.b64encode((build.NOTEBOOKS / file).read_bytes()).decode()
    alt = escape(" ".join(description.split()))
    html = f'<img alt="{alt}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
    return new_code_cell(
        f"# @title\nimport IPython.display\n\nIPython.display.display_html({html!r}, raw=True)",
        id=cell_id,
        metadata={"cellView": "form"},  # which hides the code
        outputs=[new_output("display_data", {"text/html": html})],
    )


def _text(name: str) -> str:
    return (FILES / name).read_text("utf-8").strip()
