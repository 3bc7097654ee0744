RIGHT = {
    "06-missing": ['missing_role = "Assistant"'],
    "06-remember": [
        """
def remember(memory, step):
    add = memory.short_term.add
    add(Message("assistant", step.reply.text, calls=step.decision.calls, echo=step.reply.echo))
    if step.decision.error is not None:
        add(Message(role="feedback", text=step.decision.error))
    for o in step.observations:
        add(Message("tool", o.text, call_id=o.call_id, failed=o.status != "ok"))
"""
    ],
    "06-count": ["messages_stored = 4 + 5 + 2"],
    "06-fresh": [
        """
def recall_fresh(store, key, today, max_age):
    note = store.recall(key)
    if note and note["day"] + max_age >= today:
        return note["value"]
    store.forget(key)
"""
    ],
    "06-secrets": [
        """
def safe_to_keep(key, value):
    return "PASSWORD" not in (key + value).upper() and sum(map(str.isdigit, value)) <= 12
"""
    ],
}

WRONG = {
    "06-missing": [('"assistant"', '"model"', "role called"), ('"assistant"', '"tool"', "asked")],
    "06-remember": [
        ("step.decision.calls", "step.reply.calls", "their ids"),
        ("call_id=result.call_id, ", "", "`call_id`"),
        ('"feedback"', '"user"', "any `feedback`"),
        ("in step.observations", "in step.observations[:1]", "each result"),
    ],
    "06-count": [("= 11", "= 12", "one message"), ("= 11", "= 10", "very end")],
    "06-fresh": [
        ("> max_age", ">= max_age", "exactly"),
        ("store.forget(key)", "pass", "Forget a note"),
        ('return note["value"]', "return note", "whole dict"),
    ],
    "06-secrets": [
        (".lower()", "", "capitals"),
        ("{key} {value}", "{key}", "value too"),
        ("len(digits) < 13", "len(value) < 13", "only 12"),
    ],
}
