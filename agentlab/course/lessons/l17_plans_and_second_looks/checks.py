"""Lesson 17: plans and second looks."""

import json
from random import Random
from typing import Any

from agentlab.course.checking.comparing import agree, seeded
from agentlab.course.checking.exercise import (
    Exercise,
    Wrong,
    attempt,
    expect,
    refusal,
    returned,
)
from agentlab.memory import Scratchpad
from agentlab.parser import parse
from agentlab.records import Context, Decision, Reply, ToolCall

from .answers import check_judge, in_k_tries, judge, second_look, update_plan
from .judge_prompt import Review

Change = tuple[dict[str, str], list[str], list[int], list[int]]  # the notes, add, done and drop


def _pad(notes: dict[str, str]) -> Scratchpad:
    pad = Scratchpad()
    pad.notes.update(notes)
    return pad


def _any_change(random: Random) -> Change:
    """No item or number comes twice: the exercise does not say what that would mean."""
    items = random.sample([f"{verb} {n}" for verb in ("Pack", "Send") for n in range(9)], 12)
    old, size = random.randint(0, 7), random.randint(1, 5)
    notes = {item: random.choice(["open", "open", "done", "dropped"]) for item in items[:old]}
    is_open = [state == "open" for state in notes.values()] + [True] * size
    numbers = [n for n, can in enumerate(is_open, 1) if can and random.random() < 0.7]
    random.shuffle(numbers)
    cut = random.randint(0, len(numbers))
    return notes, items[old : old + size], numbers[:cut], numbers[cut:]


def _test_todo(theirs: Any) -> None:
    def described(notes: dict[str, str], add: list[str], done: list[int], drop: list[int]) -> str:
        return f"pad.notes is {notes}\nupdate_plan(pad, add={add}, done={done}, drop={drop})"

    two = {"Pack": "open", "Send": "open"}
    cases: list[tuple[Change, str]] = [
        (({}, ["Pack", "Send"], [], []), 'Store each new item on the pad, as "open".'),
        ((two, [], [1], []), 'Item 1 is the first on the pad. It becomes "done".'),
        ((two, [], [], [2]), 'A dropped item stays on the pad, as "dropped".'),
        ((two, [], [], []), "With nothing to change, the plan stays as it is."),
        ((two, ["Tell"], [3], []), "Add first, so that a new item can be ticked off at once."),
    ]
    rule = "Add each new item, mark each number in `done` and `drop`, and change nothing else."
    cases += [(change, rule) for change in seeded(_any_change, 30)]
    for (notes, add, done, drop), advice in cases:
        given, pad, ours = described(notes, add, done, drop), _pad(notes), _pad(notes)
        lines = update_plan(ours, add, done, drop).splitlines()
        got = attempt(given, theirs, pad, add, done, drop)
        if list(pad.notes.items()) != list(ours.notes.items()):
            raise Wrong(advice, given, f"pad.notes is {ours.notes}", f"pad.notes is {pad.notes}")
        returned(str, given, got)
        if got.strip().splitlines() != lines:
            advice = "The pad is right. Return all of it, in lines like `1. [open] Pack`."
            raise Wrong(advice, given, "\n".join(lines), got or "''")
    for number in (3, 0, -1):
        for done, drop in [([number], []), ([], [number])]:
            refusal(described(two, [], done, drop), theirs, _pad(two), [], done, drop)


def _test_second_look(theirs: Any) -> None:
    def look(reply: Reply, tools: list[str], faults: list[str]) -> None:
        context, asked = Context(tools=[{"name": name} for name in tools]), []

        def find_faults(answer: str) -> list[str]:
            asked.append(answer)
            return list(faults)

        said = ", ".join(map(str, reply.calls)) or repr(reply.text)
        given = f"The reply: {said}\nThe tools: {tools}\nfind_faults returns {faults}"
        got, usual = attempt(given, theirs, reply, context, find_faults), parse(reply, context)
        returned(Decision, given, got)
        if usual.answer is None:
            expect(given, usual, got, "This is not an answer, so return what `parse` decided.")
            expect(given, [], asked, "Call `find_faults` only when there is an answer.")
            return
        advice = "Call `find_faults` exactly once, with the answer that `parse` found."
        expect(given, [usual.answer], asked, advice)
        if not faults:
            expect(given, usual, got, "An answer with no faults goes through unchanged.")
        elif got.answer is not None or not got.error:
            advice = "For an answer with faults, return a Decision with an error and no answer."
            raise Wrong(advice, given, "Decision(error=...)", repr(got))
        elif not all(fault in got.error for fault in faults):
            advice = "Put every fault in the error. The model can mend only what it is told."
            raise Wrong(advice, given, got=got.error)

    faults = ["Ana is away on day 2.", "Day 4 is missing.", "Ben has 3 shifts."]
    call = Reply("I will pack it.", [ToolCall("pack", '{"number": 1}', "call_1")])
    look(Reply("Here is the rota."), [], [])
    for count in (1, 2, 3):
        look(Reply(f"Draft {count}."), [], faults[-count:])
    look(call, ["pack"], faults)
    look(call, ["send"], [])
    look(Reply(""), [], faults)
    look(Reply("<think>Is it?</think>It is done."), ["pack"], [])


def _test_judge(theirs: Any) -> None:
    def review(request: str, answer: str, text: str) -> tuple[str, Any]:
        contexts = []

        def model(context: Context) -> Reply:
            if not isinstance(context, Context):
                raise Wrong("A model takes a `Context`.", got=repr(context))
            contexts.append(context)
            return Reply(text)

        given = f"judge(model, {request!r}, {answer!r})\nThe model replies: {text!r}"
        got = attempt(given, theirs, model, request, answer)
        if not contexts:
            raise Wrong("Call the model that you are given.", given)
        first = contexts[0]
        shown = "\n".join([first.system_text, *(message.text for message in first.messages)])
        if request not in shown or answer not in shown:
            raise Wrong("Show the judge both the request and the answer.", given, got=shown)
        if not any(message.role == "user" for message in first.messages):
            raise Wrong('Give the context a "user" message. Some providers need one.', given)
        if set((first.output_schema or {}).get("properties", ())) != set(Review.model_fields):
            raise Wrong("Give the context `Review`'s schema as its `output_schema`.", given)
        returned(list, given, got)
        return given, got

    for request, answer, faults in [
        ("Name two fruits.", "A pear and a leek.", ["A leek is no fruit."]),
        ("Count to three.", "1, 2, 3", []),
        ("Greet Asha in French.", "Hello, Ben.", ["It is in English.", "It greets Ben."]),
    ]:
        text = json.dumps({"working": "I looked for a fault.", "faults": faults})
        given, got = review(request, answer, text)
        expect(given, faults, got, "Return the review's list of faults, as it is.")
    given, got = review("Say yes.", "Yes.", '```json\n{"working": "Fine.", "faults": []}\n```')
    expect(given, [], got, "A model may put a fence round its JSON. Use `without_fence(text)`.")
    for text in ["Looks good to me!", "", '{"working": "It is', '{"working": "Fine."}', "[]"]:
        given, got = review("Name a colour.", "Seven.", text)
        if not got or not all(isinstance(fault, str) and fault for fault in got):
            advice = "A review that cannot be read is not a pass. Return a list with a sentence."
            raise Wrong(advice, given, got=repr(got))


def _test_check_judge(theirs: Any) -> None:
    def count(kinds: list[tuple[bool, int]], advice: str) -> None:
        """Each draft is good or not, and the judge finds some number of faults in it."""
        drafts, found, lines = [], {}, []
        for n, (good, faults) in enumerate(kinds, 1):
            request, answer = f"request {n}", f"answer {n}"
            drafts.append({"request": request, "answer": answer, "good": good})
            found[request, answer] = ["A fault."] * faults
            lines.append(f"{drafts[-1]}, and the judge returns {found[request, answer]}")
        asked = []

        def ask_judge(request: str, answer: str) -> list[str]:
            if (str(request), str(answer)) not in found:
                advice = "Give the judge a draft's request, then its answer."
                raise Wrong(advice, got=f"ask_judge({request!r}, {answer!r})")
            asked.append(request)
            return found[request, answer]

        given = "\n".join(lines) or "No drafts."
        expected = check_judge(lambda *pair: found[pair], drafts)
        got = attempt(given, theirs, ask_judge, drafts)
        returned(dict, given, got)
        if set(got) != set(expected):
            raise Wrong("Return all four counts, even those that are 0.", given, got=repr(got))
        expect(given, expected, dict(got), advice)
        if len(asked) > len(set(asked)):
            raise Wrong("Ask once for each draft. A real judge costs, and may change its mind.")

    count([(True, 0)], 'A good draft in which the judge finds nothing is "accepted".')
    count([(True, 1)], 'A good draft in which the judge finds a fault is a "false alarm".')
    count([(False, 2)], 'A bad draft in which the judge finds faults is "caught", once.')
    count([(False, 0)], 'A bad draft in which the judge finds nothing is "missed".')
    for kinds in seeded(
        lambda r: [(r.random() < 0.5, r.choice([0, 0, 1, 3])) for _ in range(r.randint(0, 9))], 20
    ):
        count(kinds, "Each draft adds 1 to exactly one of the four counts.")


def _any_tries(random: Random) -> tuple[list[list[bool]], int]:
    tries, tasks = random.randint(1, 6), random.randint(0, 7)
    results = [[random.random() < 0.6 for _ in range(tries)] for _ in range(tasks)]
    return results, random.randint(1, tries)


def _test_tries(theirs: Any) -> None:
    def as_pair(got: Any) -> Any:
        return tuple(got) if isinstance(got, list) else got

    rule = "Count the tasks with a pass in the first `k` tries, then those with only passes there."
    cases = [
        (([[True, False]], 2), "This task passed once, but not every time."),
        (([[True, True]], 2), "A task that passed every time also passed at least once."),
        (([[True, False], [False, True]], 1), "Look only at each task's first `k` tries."),
    ]
    for arguments, advice in cases:
        agree(in_k_tries, theirs, [arguments], advice, as_pair)
    agree(in_k_tries, theirs, seeded(_any_tries, 40), rule, as_pair)


EXERCISES = [
    Exercise("17-todo", _test_todo, "It keeps the plan, and reads it back.", update_plan),
    Exercise(
        "17-second-look",
        _test_second_look,
        "Faults go back to the model, and everything else goes through.",
        second_look,
    ),
    Exercise(
        "17-judge",
        _test_judge,
        "It asks, reads the review, and fails closed. Your wording was not checked.",
        judge,
    ),
    Exercise("17-check-judge", _test_check_judge, "It keeps the two mistakes apart.", check_judge),
    Exercise("17-tries", _test_tries, "Now watch the two counts move apart.", in_k_tries),
]
