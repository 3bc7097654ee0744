RIGHT = {
    "10-shown": ['tools_chosen = "one"'],
    "10-to-chat": [
        """
def to_chat(m):
    out = {"content": m.text, "role": "user" if m.role == "feedback" else m.role}
    if m.call_id:
        out["tool_call_id"] = m.call_id
    for c in m.calls:
        inner = dict(name=c.name, arguments=c.arguments_text)
        out.setdefault("tool_calls", []).append(dict(type="function", id=c.id, function=inner))
    return out
"""
    ],
    "10-from-chat": [
        """
def from_chat(choice):
    m = choice["message"]
    calls = [ToolCall(id=c["id"], **c["function"]) for c in m.get("tool_calls") or ()]
    finish = {"length": "truncated"}.get(choice["finish_reason"], "end")
    return Reply(text=m["content"] or "", calls=calls, finish=finish)
"""
    ],
    "10-follow-up": ['follow_up_calls = "none"'],
    "10-role": ['result_role = "User"'],
    "10-retry": [
        """
def worth_retrying(status, message):
    return status > 499 or (status == 429 and "QUOTA" not in message.upper())
"""
    ],
}

WRONG = {
    "10-shown": [("= 1", "= 0", "assembler choose"), ("= 1", "= 2", "sentence")],
    "10-to-chat": [
        ("call.arguments_text", "call.arguments", "JSON text"),
        ('"role": "user"', '"role": message.role', "no `feedback`"),
        ("if not message.calls:", "if False:", "when there are none"),
    ],
    "10-from-chat": [
        (', call["id"]', "", "its id"),
        ('== "length"', '== "truncated"', "length limit"),
        ('message.get("tool_calls") or []', 'message["tool_calls"]', "raised an error"),
    ],
    "10-follow-up": [("= 0", "= 1", "first request"), ("= 0", "= 2", "Go to the end")],
    "10-role": [('"user"', '"tool"', "third column"), ('"user"', '"assistant"', "tool_result")],
    "10-retry": [(">= 500", "> 500", "500 itself"), (".lower()", "", "no credit")],
}
