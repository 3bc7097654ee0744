"""The debugger's token chart, drawn by Node with a stand-in for the page."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from agentlab.course.lessons.l14_which_part_failed import patient
from agentlab.views.debugger import data

DRAW = """
import { readFileSync } from "node:fs";
import { prepare } from "./moment.js";
import { tokensPanel } from "./tokens.js";

const make = (tag) => ({
  fields: {},
  inside: [],
  setAttribute(name, value) { this.fields[name] = value; },
  addEventListener() {},
  append(...nodes) { this.inside.push(...nodes); },
  replaceChildren(...nodes) { this.inside = nodes; },
  toString() {
    const fields = Object.entries(this.fields).map(([name, value]) => ` ${name}="${value}"`);
    return `<${tag}${fields.join("")}>${this.inside.join("")}</${tag}>`;
  },
});
globalThis.document = { createElement: make, createElementNS: (space, tag) => make(tag) };
const data = prepare(JSON.parse(readFileSync(0, "utf8")));
const frame = data.frames.at(-1);
const at = { data, frame, step: data.steps[frame.newestStep], run: data.runs[frame.run] };
console.log(String(tokensPanel(at)[0]));
"""


def chart_of(run, folder):
    shutil.copytree(Path(data.__file__).with_name("web"), folder, dirs_exist_ok=True)
    (folder / "package.json").write_text('{"type": "module"}', "utf-8")
    (folder / "draw.js").write_text(DRAW, "utf-8")
    given = data.as_json(data.stepper_data([run]))
    command = ["node", str(folder / "draw.js")]
    return subprocess.check_output(command, input=given, encoding="utf-8", timeout=60)


@pytest.mark.skipif(not shutil.which("node"), reason="It needs Node.")
def test_the_limits_label_is_clear_of_a_bar_that_overflows(tmp_path):
    run = patient("Noor").run("Read the tracking log for A106.")
    chart = ElementTree.fromstring(chart_of(run, tmp_path))
    (label,) = [each for each in chart.iter("text") if each.text == "context limit: 3,000"]
    bar = chart.find(".//path[@class='al-outline']").get("d")
    top = float(bar.split("V")[1].split("h")[0])
    line = chart.find(".//line[@class='al-limit']")
    assert float(label.get("y")) < top < float(line.get("y1"))
