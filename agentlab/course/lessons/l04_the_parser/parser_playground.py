"""Type a reply, and see what the parser decides."""

from agentlab.course.explorer import Explorer, text_box
from agentlab.templates import render
from agentlab.views.picture import card
from agentlab.views.theme import ERROR_COLOUR, PART_COLOURS

from .replies import BROKEN_REPLY, decide, problem_with


class ParserPlayground(Explorer):
    def __init__(self) -> None:
        self.reply = text_box("The model's reply", BROKEN_REPLY, rows=4)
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
        body = render(__file__, "parser_playground.html", title=title, text=text)
        self.result.value = card(body, colour)
