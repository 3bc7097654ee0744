"""Type a reply, and see what the parser decides."""

from agentlab.course.explorer import Explorer, text_box
from agentlab.views.output import CODE, card, escape
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

from .replies import MANGLED, decide, problem_with


class ParserPlayground(Explorer):
    def __init__(self) -> None:
        self.reply = text_box("The model's reply", MANGLED, rows=4)
        super().__init__([self.reply])

    def redraw(self) -> None:
        decision = decide(self.reply.value)
        error = problem_with(decision)
        if error:
            title, text = "\u2298 Rejected. The model is told:", error
        elif decision.calls:
            title, text = "\u2713 Accepted. This call would run:", str(decision.calls[0])
        else:
            title, text = "\u2713 Accepted. This is the answer:", str(decision.answer)
        colour = ERROR_COLOUR if error else PART_COLOURS["execute"]
        self.result.value = card(f'<b>{title}</b><div style="{CODE}">{escape(text)}</div>', colour)
