RIGHT = {
    "13-source": ['role = "Tool"'],
    "13-refund": [
        """
def safe_refund(order_id, shop):
    order = find_order(order_id)
    fresh = order_id.upper().strip() not in shop.refunds
    if fresh and order.status == "delivered" and order.days <= 7:
        return shop.issue_refund(order_id)
    raise ValueError("No.")
"""
    ],
    "13-denied": ['label = "Denied"'],
    "13-settle": [
        """
def settle(agent, run, decide):
    if run.stop.reason != "awaiting_approval":
        return run
    return settle(agent, agent.resume(run, approve=decide(run.pending_call)), decide)
"""
    ],
    "13-tools": [
        """
def safe_tools(tools, messages):
    offered = dict(tools)
    for message in messages:
        if any(call.name == "read_delivery_note" for call in message.calls):
            offered.pop("issue_refund", None)
    return offered
"""
    ],
}

WRONG = {
    "13-source": [('"tool"', '"user"', "only asked"), ('"tool"', '"assistant"', "IMPORTANT")],
    "13-refund": [
        ("order_id in shop.refunds", "False", "just been refunded"),
        ("> 7", ">= 7", "raised an error"),
        (".strip().upper()", "", "another way"),
        ('order.status != "delivered" or ', "", "not been delivered"),
    ],
    "13-denied": [('"denied"', '"approved"', "pressed Approve"), ('"denied"', '"error"', "Deny")],
    "13-settle": [("while", "if", "more than once"), ("decide(run.pending_call)", "True", "Ask")],
    "13-tools": [
        ("in messages for", "in messages[-1:] for", "still there"),
        ("return {name:", 'del tools["issue_refund"]; return {name:', "for good"),
    ],
}
