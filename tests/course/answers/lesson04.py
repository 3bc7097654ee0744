RIGHT = {
    "04-label": ['label = "Answer"'],
    "04-sort": ['to_accept = ["f", "a", "c"]', 'to_accept = "A, C and F"'],
    "04-mend": ["""mended = '{"arguments":{"order_id":"A102"},"name":"get_order_status"}'"""],
    "04-call": [
        """
def check_call(call, context):
    known = {tool["name"] for tool in context.tools}
    try:
        if call.name not in known:
            raise ValueError(f"Choose from {known}")
        arguments = read_object(call.arguments) if call.arguments.strip() else {}
    except ValueError as error:
        return ToolCall(call.name, call.arguments, call.id, str(error))
    return ToolCall(call.name, arguments, call.id)
"""
    ],
    "04-parse": [
        """
def parse(reply, context):
    text = without_thinking(reply.text)
    if reply.finish == "end" and len(reply.calls) > 0:
        return Decision([read_call(c, context) for c in reply.calls])
    if reply.finish == "end" and text and not looks_like_a_call(text):
        return Decision(answer=text)
    return Decision(error="Try again.")
"""
    ],
    "04-feedback": ['feedback_step = "four"'],
}

WRONG = {
    "04-label": [('"answer"', '"accepted"', "step 1"), ('"answer"', '"error"', "step 2")],
    "04-sort": [("ACF", "AC", "at F"), ("ACF", "ABCF", "at B"), ("ACF", "AF", "at C")],
    "04-mend": [("get_order_status", "order_status", "sends it back"), ("A102", "A1", "no longer")],
    "04-call": [
        (' or "{}"', "", "Blank"),
        ("{offer}", "", "lists the tools"),
        ("read_object(", "json.loads(", "refuses a list"),
        (": {problem}", "", "message"),
    ],
    "04-parse": [
        ('!= "end"', '!= "end" and not reply.calls', "before anything"),
        ("without_thinking(reply.text)", "reply.text", "without the thinking"),
        ("read_call(call, context)", "call", "every call"),
        ("looks_like_a_call(text)", "False", "left in the text"),
    ],
    "04-feedback": [("= 4", "= 2", "role is `tool`"), ("= 4", "= 5", "each error")],
}
