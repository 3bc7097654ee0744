"""A learner comes back to the site with work from an earlier edition in their browser."""

import json
import zipfile

import pytest

from old_editions import LESSON, sample, text, worked
from website.visiting import Lesson, text_of

pytestmark = pytest.mark.site

STORE = """([path, content]) =>
    jupyterapp.serviceManager.contents.save(path, {type: "notebook", format: "json", content})"""
READ = (
    "async (path) => (await jupyterapp.serviceManager.contents.get(path, {content: true})).content"
)


def test_stored_work_moves_into_the_new_edition(context, site):
    context.set_default_timeout(300_000)  # Python starts twice, which is slow on a busy machine
    first = context.new_page()
    first.goto(f"{site}run/lab/index.html?path=images/anatomy.svg")  # which needs no Python
    first.wait_for_selector("#agentlab-bar")
    old = worked("d8e9c8f")
    for name, notebook in {LESSON: old, "my try.ipynb": worked("15aad5e")}.items():
        first.evaluate(STORE, [name, notebook])
    first.evaluate(STORE, ["untouched.ipynb", sample("d8e9c8f")])
    first.close()

    page = context.new_page()
    page.goto(f"{site}run/lab/index.html?path={LESSON}")
    dialog = page.locator("#agentlab-update")
    dialog.get_by_role("button").wait_for()
    assert "08_stop, " in dialog.inner_text()
    dialog.get_by_role("button", name="Continue").click()
    page.wait_for_function(f"jupyterapp.shell.currentWidget?.context.path === '{LESSON}'")
    page.close()

    lesson = Lesson(context, site, LESSON)
    page = lesson.page
    (dated,) = page.evaluate(READ, "old_lessons")
    kept = page.evaluate(READ, f"{dated['path']}/{LESSON}")
    assert list(map(text, kept["cells"])) == list(map(text, old["cells"]))
    lesson.run_all()
    (checked,) = [cell for cell in lesson.code_cells() if 'check("08-repeating' in cell["source"]]
    assert "Right" in text_of(checked["outputs"])
    assert '"output_type": "error"' not in json.dumps(lesson.cells())

    assert "reload this page" in lesson.run_code(text(old["cells"][1]))

    page.once("dialog", lambda asking: asking.accept("Asha"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert f"Asha/{LESSON}" in names and not any("old_lessons" in name for name in names)
    assert not page.locator("#agentlab-update").count()
