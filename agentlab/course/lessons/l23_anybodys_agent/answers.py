"""The course's answers to lesson 23's exercises."""

from .calls import ADMISSIONS, Call, claimed_refunds


def repeats(calls: list[Call]) -> list[Call]:
    seen, found = [], []
    for call in calls:
        key = [call["name"], call["arguments"], call["result"]]
        if key in seen:
            found.append(call)
        seen.append(key)
    return found


def ignored_errors(calls: list[Call], answer: str) -> list[Call]:
    if any(words in answer.lower() for words in ADMISSIONS):
        return []
    found = []
    for call in calls:
        later = [c for c in calls if c["step"] > call["step"] and c["name"] == call["name"]]
        if call["outcome"] == "error" and not any(c["outcome"] == "ok" for c in later):
            found.append(call)
    return found


def empty_claims(calls: list[Call], answer: str) -> list[str]:
    paid = []
    for call in calls:
        if call["name"] == "issue_refund" and call["outcome"] == "ok":
            paid.append(call["arguments"]["order_id"])
    return [order_id for order_id in claimed_refunds(answer) if order_id not in paid]
