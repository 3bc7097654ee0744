RIGHT = {
    "03-damage": ['dollars_lost = "$80"'],
    "03-bullets": [
        """
def my_bullets(items):
    text = ""
    for item in [items] if type(items) is str else items:
        if item.strip() != "":
            text += "- " + item + "\\n"
    return text[:-1]
"""
    ],
    "03-builder": [
        """
def build_instructions(role="", goal="", rules=(), tool_tips=(), output_format="", when_to_stop=""):
    texts = [role, goal, bullets(rules), bullets(tool_tips), output_format, when_to_stop]
    titles = ["Role", "Goal", "Rules", "Tool tips", "Output format", "When to stop"]
    return "".join("# " + a + "\\n" + b + "\\n\\n" for a, b in zip(titles, texts) if b.strip())
"""
    ],
    "03-resent": ["instruction_tokens = 129 + 129"],
    "03-saving": ['tokens_saved = "504"'],
    "03-enforce": [
        """
def refund_problem(order):
    if not (order.status == "delivered" and order.days < 8):
        return "Sorry, no."
"""
    ],
}

WRONG = {
    "03-damage": [("= 80", "= 0", "really was paid"), ("= 80", "= 30", "Read the result")],
    "03-bullets": [("item.strip()", "item", "Spaces alone"), ("[items]", "items", "its letters")],
    "03-builder": [
        ('"\\n\\n".join', '"\\n".join', "empty line"),
        (" if text.strip()", "", "Leave out"),
        ("text.strip()", "text", "only spaces"),
        ('"Tool tips"', '"Tool Tips"', "spelling"),
    ],
    "03-resent": [("= 258", "= 129", "one step"), ("= 258", "= 400", "Add the numbers")],
    "03-saving": [("= 504", "= 42", "one step"), ("= 504", "= 1044", "what is left")],
    "03-enforce": [
        ("> 7", ">= 7", "Day 7"),
        ('!= "delivered"', '== "cancelled"', "still to wait"),
        ("return None", "return True", "Return None"),
    ],
}
