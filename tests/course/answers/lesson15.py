RIGHT = {
    "15-tasks": [
        """
my_tasks = (
    Task("Where is B55?", must_say="check the ID", must_not_call="get_refund_policy"),
    Task("What are the rules on returns?", must_call="get_refund_policy"),
)
"""
    ],
    "15-read": ['saving_part = "Parser"'],
    "15-regressions": [
        """
def regressions(before, after):
    return [key for key, passed in after.items() if before.get(key) and not passed]
"""
    ],
    "15-invented": [
        """
def invented(call, messages):
    texts = [m.text.upper() for m in messages if m.role in ["user", "tool"] and not m.failed]
    given = call.arguments
    return [k for k in given if not any(f"{given[k]}".upper() in t for t in texts)]
"""
    ],
}

WRONG = {
    "15-tasks": [
        (', must_call=["get_order_status"]', "", "one answer"),
        (', must_not_call=["get_order_status", "get_refund_policy"]', "", "every tool"),
        (', must_say=["no order"]', "", "swallows"),
        ('["cancelled"]', '["shipped"]', "working agent fails"),
    ],
    "15-read": [('"parse"', '"execute"', "never reached"), ('"parse"', '"model"', "first error")],
    "15-regressions": [
        ("before[request] and ", "", "passed before"),
        (", True)", ")", "missing from `after`"),
    ],
    "15-invented": [
        ("str(value).lower()", "str(value)", "capitals"),
        (" and not message.failed", "", "only repeats"),
        ('("user", "tool")', '("user", "tool", "assistant")', "model wrote"),
    ],
}
