"""The copies for Colab, as far as they can be tested without it."""

import json
import re
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import nbformat
import pytest
from packaging.requirements import Requirement

import build
from website.colab import colab_copy
from website.serving import served

WHEEL = "agentlab-1-py3-none-any.whl"
# From pip-freeze.txt in github.com/googlecolab/backend-info. Colab has no JupyterLab.
IN_COLAB = {
    "anywidget": "0.9.21",
    "docstring_parser": "0.18.0",
    "filelock": "4.2.4",
    "ipykernel": "6.17.1",
    "ipywidgets": "7.7.1",
    "jinja2": "3.1.6",
    "jsonschema": "4.26.0",
    "matplotlib": "3.10.0",
    "openai": "2.54.0",
    "pandas": "2.2.3",
    "pydantic": "2.14.1",
    "python-dotenv": "1.2.4",
    "tqdm": "4.67.3",
}


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def test_installing_replaces_none_of_colabs_packages_so_it_needs_no_restart():
    needs = [Requirement(each) for each in build.PROJECT["dependencies"]]
    shared = [need for need in needs if need.name in IN_COLAB]
    assert len(shared) == len(IN_COLAB)
    assert [need for need in shared if IN_COLAB[need.name] not in need.specifier] == []


@pytest.mark.sample("00", "glossary")
@pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)
def test_a_copy_is_the_learners_lesson_and_needs_nothing_beside_it(source):
    lesson, copy = build.for_learners(build.read_lesson(source)), colab_copy(source, WHEEL)
    nbformat.validate(copy)
    pictures = [cell for cell in copy.cells if cell.metadata.get("cellView")]
    code = [each for each in sources(copy, "code") if not each.startswith("# @title")]
    assert code[1:] == sources(lesson, "code") and all("%pip" in first for first in code[:1])
    text = "\n".join(sources(copy, "markdown"))
    assert len(pictures) == "".join(sources(lesson, "markdown")).count("](images/")
    assert all('src="data:image/svg' in cell.outputs[0].data["text/html"] for cell in pictures)
    assert not re.search(r"\]\((images/|#|\w+\.ipynb)", text)
    linked = re.findall(r"\]\(\.\./(?:read/|colab/index\.html#)(\w+)", text)
    assert set(linked) <= {each.stem for each in build.SOURCES}


@pytest.mark.parametrize("site_has", ["the package", "a sign-in page", "nothing", "no address"])
def test_the_package_comes_from_the_site_or_else_is_asked_for(monkeypatch, site_has):
    with zipfile.ZipFile("real.zip", "w") as archive:
        archive.writestr("agentlab/__init__.py", "")
    package = Path("real.zip").read_bytes()
    Path("site/colab").mkdir(parents=True)
    if site_has in ("the package", "a sign-in page"):
        Path("site/colab", WHEEL).write_bytes(package if site_has == "the package" else b"<html>")
    google = Mock()
    upload = google.colab.files.upload
    upload.return_value = {"renamed by the browser (1).whl": package}
    for name in ("google", "google.colab", "google.colab.files"):
        monkeypatch.setitem(sys.modules, name, google)
    (cell,) = [c for c in colab_copy(build.SOURCES[0], WHEEL).cells if c.id == "colab-install"]
    with served(Path("site").resolve()) as site:
        address = "" if site_has == "no address" else site
        exec(cell.source.partition("%pip")[0].replace('SITE = ""', f"SITE = {address!r}"), {})
    assert Path(WHEEL).read_bytes() == package and upload.called == (site_has != "the package")


@pytest.mark.site
def test_a_downloaded_lesson_knows_the_sites_address(context, site):
    page = context.new_page()
    page.goto(site)
    page.get_by_role("link", name="Google Colab").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download: The model").click()
    assert started.value.suggested_filename == "01_the_model.ipynb"
    notebook = nbformat.read(started.value.path(), 4)
    code, text = "\n".join(sources(notebook, "code")), "\n".join(sources(notebook, "markdown"))
    assert f"SITE = {json.dumps(site)}" in code and "](../" not in text
    wheel = re.search(r"agentlab-\S+?\.whl", code)[0]
    links = re.findall(rf"\]\(({re.escape(site)}[^)]*)", text)
    assert links and all(context.request.get(each).ok for each in [*links, f"{site}colab/{wheel}"])
