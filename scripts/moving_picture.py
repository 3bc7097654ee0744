"""Make the README's moving picture: lesson 00's recorded run, stepped through in Chromium."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from agentlab import Agent, Run, export_html
from agentlab.course import large_model
from agentlab.course.lessons.l00_start_here import REQUEST, TOOLS
from agentlab.views.narration import Frame, frames
from lab import chromium

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "debugger.gif"
WIDTH = 900  # as the README shows it, so that the text is not scaled
MOST_BYTES = 1_000_000


def recorded_run() -> Run:
    instructions = "You are ShopHelp, the support agent of an online shop."
    agent = Agent(model=large_model("00-moving"), instructions=instructions, tools=TOOLS)
    run = agent.run(REQUEST)
    if run.answer is None:
        raise SystemExit(f"The recording did not play to its end:\n{run}")
    return run


def is_shown(frame: Frame, run: Run) -> bool:
    """Once round the whole loop. After that, only what the model said and what came of it."""
    is_last = frame.number == len(run.steps) and frame.part == "should_stop"
    return frame.number == 1 or frame.part in ("model", "execute") or is_last


def milliseconds(frame: Frame, run: Run) -> int:
    """The error and the answer take longer to read."""
    return 3000 if frame.failed or frame.number == len(run.steps) else 1400


def photograph(run: Run) -> list[Image.Image]:
    shots = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 1100}, color_scheme="light")
        page.goto(export_html(run, Path(folder, "run.html")).as_uri())
        page.add_style_tag(content="body, main { margin: 0 } .al-root { outline: 0 !important }")
        debugger = page.locator(".al-root")
        for frame in list(frames(run))[1:]:  # it opens before any part has run
            debugger.press("ArrowRight")
            if is_shown(frame, run):
                shots.append(Image.open(io.BytesIO(debugger.screenshot())).convert("RGB"))
    return shots


def with_one_palette(shots: list[Image.Image]) -> list[Image.Image]:
    """Then no colour flickers, and a frame stores only what has changed."""
    if len(sizes := {shot.size for shot in shots}) > 1:
        raise SystemExit(f"The debugger changed its size, so the picture would jump: {sizes}")
    width, height = shots[0].size
    strip = Image.new("RGB", (width, height * len(shots)))
    for number, shot in enumerate(shots):
        strip.paste(shot, (0, height * number))
    strip = strip.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    return [strip.crop((0, top, width, top + height)) for top in range(0, strip.height, height)]


if __name__ == "__main__":
    run = recorded_run()
    first, *rest = with_one_palette(photograph(run))
    durations = [milliseconds(frame, run) for frame in frames(run) if is_shown(frame, run)]
    first.save(PICTURE, save_all=True, append_images=rest, duration=durations, loop=0)
    size = PICTURE.stat().st_size
    print(f"{len(durations)} frames of {first.width} by {first.height}, {size:,} bytes")
    if size > MOST_BYTES:
        raise SystemExit("That is too big for the README.")
