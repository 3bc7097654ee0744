RIGHT = {
    "05-crash": ['exception_name = "lookuperror"'],
    "05-shorten": [
        """
def shorten(text, limit):
    rest = text[limit:]
    return text[:limit] + ("... (%d more)" % len(rest) if rest else "")
"""
    ],
    "05-execute": [
        """
def execute(call, tools):
    try:
        chosen = tools[call.name]
        return Observation(call.id, str(chosen.run(chosen.validate(call.arguments))))
    except Exception as error:
        status = "timeout" if type(error) is ToolTimeout else "error"
        return Observation(call.id, repr(error), status)
"""
    ],
    "05-id": ['failed_id = "id call_2"'],
    "05-operate": [
        """
import operator
def operate(symbol, left, right):
    table = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
    if symbol not in table:
        raise ValueError("No " + symbol)
    return table[symbol](left, right)
"""
    ],
}

WRONG = {
    "05-crash": [
        ("LookupError", "PartError", "loop's report"),
        ("LookupError", "KeyError", "Go to"),
    ],
    "05-shorten": [
        ("<= limit", "< limit", "exactly `limit`"),
        ("len(text) - limit", "len(text)", "how many"),
        ("text[:limit]", "text[limit:]", "the first"),
    ],
    "05-execute": [
        ("tool.validate(call.arguments)", "call.arguments", "`validate` returns"),
        ("except ToolTimeout", "except KeyError", "Catch `ToolTimeout`"),
        ("(Exception, SystemExit)", "ValueError", "raised an error"),
        ('f"{type(error).__name__}: {error}"', '"It failed."', "exception's message"),
        ("tool.run(arguments)", "tool(**arguments)", "`tool.run"),
    ],
    "05-id": [("call_2", "A999", "order's ID"), ("call_2", "call_1", "Next error")],
    "05-operate": [
        ("left / right", "left // right", "fraction"),
        ("left - right", "right - left", "away from"),
        ("raise ValueError", "return str", "must `raise`"),
    ],
}
