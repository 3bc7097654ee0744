RIGHT = {
    "07-orphan": ['not_shown = "two"'],
    "07-trim": [
        """
def trim(messages, most):
    kept = None
    for i in range(len(messages) - 1, -1, -1):
        if messages[i].role == "user" and (kept is None or len(messages[i:]) <= most):
            kept = messages[i:]
    return kept
"""
    ],
    "07-assemble": [
        """
def assemble(instructions, tools, memory, token_limit=3000):
    fixed = dict(instructions=instructions, notes=memory.notes(), token_limit=token_limit)
    fixed["tools"] = [tools[name].schema for name in tools]
    room = token_limit - Context(**fixed).tokens
    return Context(messages=window(memory.short_term.messages, room), **fixed)
"""
    ],
    "07-lost": ['request_number = "4"'],
    "07-window": ["smallest_window = 27.0"],
    "07-notes": [
        """
def relevant_notes(notes, request, most):
    scored = [(-len({w for w in keywords(n) if w in keywords(request)}), n) for n in notes]
    return [note for score, note in sorted(scored) if score][:most]
"""
    ],
}

WRONG = {
    "07-orphan": [("= 2", "= 5", "the others"), ("= 2", "= 7", "dashed")],
    "07-trim": [
        ("<= most", "< most", "Exactly"),
        ('message.role == "user"', 'message.role != "tool"', "start at a user"),
        ("messages[starts[-1] :]", "[]", "even over"),
        ("return messages[start:]", "del messages[:start]; return messages", "that is memory"),
    ],
    "07-assemble": [
        ("token_limit - context.tokens", "token_limit", "only the room"),
        ("memory.notes(), ", "", "the notes"),
        ("tool.schema for tool", "{} for tool", "`.schema`"),
    ],
    "07-lost": [("= 4", "= 5", "earlier"), ("= 4", "= 2", "Step on")],
    "07-window": [
        ("= 27", "= 26", "too few"),
        ("= 27", "= 40", "smaller"),
        ("= 27", "= 99", "changes"),
    ],
    "07-notes": [
        ("> 0", ">= 0", "share no"),
        (", reverse=True", "", "best first"),
        ("sorted(matches,", "sorted(matches[:most],", "Sort first"),
    ],
}
