"""The front page and the pages to read, in a browser."""

import pytest
from playwright.sync_api import expect

import build
from helpers import ROOT

pytestmark = pytest.mark.site

PAGES = ["index.html", *(f"read/{source.stem}.html" for source in build.SOURCES)]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
IS_TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
OUT_OF_REACH = """() => [...document.querySelectorAll(".box")]
  .filter((box) => box.scrollWidth > box.clientWidth && box.tabIndex < 0).length"""


@pytest.fixture
def visit(browser, site):
    """Opens a page. The test fails if it logs an error, lacks a file or asks another host."""
    opened, problems = [], []

    def visit(name, **options):
        opened.append(page := browser.new_page(**options))
        page.on("pageerror", problems.append)
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("request", lambda ask: ask.url.startswith(site) or problems.append(ask.url))
        page.goto(site + name)
        return page

    yield visit
    for page in opened:
        page.close()
    assert not problems


@pytest.mark.sample("index", "00_", "17_")
@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_its_steppers_step(visit, name):
    page = visit(name, **PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    expect(page.locator(".al-root")).to_have_count(page.locator(".stepper").count())
    for stepper in page.locator(".al-root").all():
        sentence = stepper.locator(".al-sentence")
        at_start = sentence.text_content()
        stepper.press("End")
        expect(sentence).not_to_have_text(at_start)
        expect(stepper.locator(".al-banner .al-badge").first).not_to_be_empty()
    assert not page.evaluate(IS_TOO_WIDE)
    assert page.evaluate(OUT_OF_REACH) == 0
    assert page.evaluate(
        "[...document.images].every((each) => each.naturalWidth && each.hasAttribute('alt'))"
    )
    expect(page.locator("h1")).to_have_count(1)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_and_does_not_name_the_folder_it_was_built_in(site_folder, name):
    html = (site_folder / name).read_text("utf-8")
    assert len(html) < 700_000
    assert f"{ROOT}/" not in html


def test_the_front_page_steps_through_the_coding_agent_by_keyboard(visit):
    page = visit("")
    stepper = page.locator(".al-root")
    expect(stepper.locator(".al-banner")).to_contain_text("a large model, through the relay")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    for key in ["Enter", "Tab", "Tab", "Tab"]:
        page.keyboard.press(key)
    expect(stepper).to_be_focused()
    expect(stepper.locator(".al-calls")).to_contain_text("edit_file")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(stepper.locator(".al-sentence")).to_contain_text("Step 1")
    page.keyboard.press("End")
    expect(stepper.locator(".al-calls")).to_contain_text("run_tests")


def test_an_answer_shows_only_when_it_is_asked_for(visit):
    page = visit("read/00_start_here.html")
    answer = page.locator(".answer").first
    expect(page.get_by_text("messages_shown = ...")).to_be_visible()
    assert "messages_shown = 5" not in page.locator("main").inner_text()
    answer.locator("summary").press("Enter")
    expect(answer.get_by_text("messages_shown = 5")).to_be_visible()
    expect(answer.get_by_text("Right.")).to_be_visible()


def test_a_link_to_a_section_lands_on_it(visit):
    page = visit("")
    page.get_by_role("link", name="short route").click()
    expect(page.locator(".al-root").first).to_be_attached()
    expect(page.get_by_role("heading", name="The fast path")).to_be_in_viewport()


@pytest.mark.parametrize("name", ["index.html", "read/22_coding_agent.html"])
def test_with_no_scripts_a_run_is_a_labelled_table(visit, name):
    page = visit(name, java_script_enabled=False, **PHONE)
    still = page.locator(".stepper", has_text="a large model, through the relay").first
    expect(still.locator("table")).to_be_visible()
    expect(still.locator(".aside")).to_be_visible()
    assert not page.evaluate(IS_TOO_WIDE)
