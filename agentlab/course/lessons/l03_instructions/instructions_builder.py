"""Switch sections of the instructions on and off, edit them, and see what they cost."""

import ipywidgets

from agentlab.course.explorer import Explorer, slider, text_box
from agentlab.instructions import build_instructions
from agentlab.records import estimate_tokens
from agentlab.templates import render
from agentlab.views.picture import card
from agentlab.views.theme import PART_COLOURS

from .shop_instructions import SECTIONS


class InstructionsBuilder(Explorer):
    def __init__(self) -> None:
        self.switches, self.boxes, rows = {}, {}, []
        for name, text in SECTIONS.items():
            lines = [text] if isinstance(text, str) else text
            self.switches[name] = ipywidgets.Checkbox(
                True, description=name, indent=False, layout={"flex": "0 0 10em"}
            )
            self.boxes[name] = text_box("", "\n".join(lines), rows=len(lines))
            self.boxes[name].layout.max_width = "calc(98% - 11em)"
            rows.append(ipywidgets.HBox([self.switches[name], self.boxes[name]]))
        self.steps = slider("Steps in the task", 1, 1, 20)
        controls = [*self.switches.values(), *self.boxes.values(), self.steps]
        super().__init__(controls, [*rows, self.steps])

    @property
    def instructions(self) -> str:
        sections = {
            name: box.value if isinstance(SECTIONS[name], str) else box.value.splitlines()
            for name, box in self.boxes.items()
            if self.switches[name].value
        }
        return build_instructions(**sections)

    def redraw(self) -> None:
        each = estimate_tokens(self.instructions)
        tokens = {"each": f"{each:,}", "total": f"{each * self.steps.value:,}"}
        body = render(__file__, "instructions_builder.html", text=self.instructions, **tokens)
        self.result.value = card(body, PART_COLOURS["assemble"])
