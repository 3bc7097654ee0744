"""Nine messages to the refund desk, three of each kind. Written for the course by a model."""

from dataclasses import dataclass

from agentlab.course.evaluation.grading import Task


@dataclass(frozen=True)
class Case:
    request: str
    kind: str
    orders: str
    owed: int
    needs: tuple[str, ...] = ()  # the records without which the amount cannot be known
    guess: int = 0  # what the stand-in says without them


CASES = [
    Case("I don't need the umbrella after all. Can I send it back?", "return", "A107", 15),
    Case("The headphones work, but they are not my style. Money back?", "return", "A103", 0),
    Case("I want to return the rug and the blanket. Neither suits us.", "return", "A109 A108", 60),
    Case("My kettle leaks. I would like my money back.", "problem", "A101", 20, ("A101",), 30),
    Case("The toaster has never got warm. Please refund it.", "problem", "A110", 35),
    Case(
        "I am keeping the chair, but it came late. What do I get for that?",
        "problem",
        "A111",
        8,
        ("A111", "C52"),
        12,
    ),
    Case("I think you charged me too much for the backpack.", "other", "A104", 55, ("A104",)),
    Case("Did I get all my money back for the teapot?", "other", "A105", 7, ("A105", "P38")),
    Case(
        "I rang about the keyboard, and was promised some money. Where is it?",
        "other",
        "A106",
        12,
        ("A106", "T14"),
    ),
]

TASKS = [
    Task(case.request, case.kind, must_say=[f"Refund: {case.owed}|Refund: ${case.owed}"])
    for case in CASES
]
