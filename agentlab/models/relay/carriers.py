"""Showing a person the text to copy, and waiting for their paste: in a notebook, or a terminal."""

import re
import sys
from contextlib import suppress
from importlib import import_module

from agentlab.models.relay.writing import Offer
from agentlab.records import ModelError
from agentlab.tools.calling import CALLER

PRIVACY = "Whatever you paste into a chatbot goes to the company that runs it."
GAVE_UP = "You stopped the relay. Run it again to start afresh."
STOP_WORDS = ("stop", "quit")


def ask_person(offer: Offer, problem: str | None) -> str:
    if caller := CALLER.get():  # a cancel would leave this thread waiting, to steal the next paste
        return str(caller.call_tool(lambda: ask_person(offer, problem), None))
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    try:
        pasted = (_in_notebook if hasattr(shell, "kernel") else _in_terminal)(offer, problem)
    except (EOFError, OSError, NotImplementedError):  # the last is a notebook run by a program
        raise ModelError(
            "The relay needs a person to paste a reply, and there is no more input. Run this in "
            'a JupyterLab cell or a terminal, or use connect("simulated").'
        ) from None
    if pasted.strip().lower() in STOP_WORDS:
        raise ModelError(GAVE_UP)
    return pasted


def _in_notebook(offer: Offer, problem: str | None) -> str:
    from IPython.display import display

    from agentlab.templates import render

    html = render(__file__, "offer.html", offer=offer, problem=problem, privacy=PRIVACY)
    card = {"text/html": str(html), "text/plain": f"{problem or ''}\n{offer.text}"}
    shown = display(card, raw=True, display_id=True)
    try:
        return input("Reply: ")
    finally:  # or a long run would leave a pile of boxes, each asking to be copied
        shown.update({"text/plain": f"Not used. {problem}"} if problem else {}, raw=True)


def _in_terminal(offer: Offer, problem: str | None) -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # without it, a terminal cuts a long line
    if problem:
        print(f"Not used. {problem}")
    else:
        _show(offer.text, offer.where)
    while True:
        print("Paste the reply, then press Enter until it goes on. To give up, type stop.")
        print("Lost that chat? Type all.\n" * (not offer.needs_new_chat), end="", flush=True)
        if (pasted := _read_lines()).strip().lower() != "all":
            return pasted
        _show(offer.whole, "a new chat")


def _show(text: str, where: str) -> None:
    harmless = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)  # a terminal obeys these
    print(f"\nCopy what is between the lines into {where}. {PRIVACY}")
    print("-" * 72, harmless, "-" * 72, sep="\n")


def _read_lines() -> str:
    """Up to an empty line that is outside any fence or brackets."""
    lines: list[str] = []
    while True:
        try:
            line = input()
        except EOFError:
            if lines:
                return "\n".join(lines)
            raise
        word = line.strip().lower()
        if not lines and word in (*STOP_WORDS, "all"):
            return word
        if lines or word:
            lines.append(line if word else "")
        if lines and not word and _is_complete(text := "\n".join(lines)):
            return text


def _is_complete(text: str) -> bool:
    blanks = len(text) - len(text.rstrip("\n"))
    outside_strings = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", text)
    opened, closed = (sum(map(outside_strings.count, brackets)) for brackets in ("{[", "}]"))
    if opened > closed or outside_strings.count("```") % 2:
        if blanks == 1 and sys.stdin.isatty():
            print("(It is not complete yet. Paste the rest, or press Enter twice more.)")
        return blanks >= 3  # so that a reply that was cut short does not wait for ever
    # A chatbot's first words are often a paragraph of their own, with the JSON still to come.
    may_go_on = not opened and (sys.stdin.isatty() or text.rstrip().endswith(":"))
    return blanks >= 1 + may_go_on
