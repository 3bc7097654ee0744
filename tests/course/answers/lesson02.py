RIGHT = {
    "02-shown": ['parameters_type = "Object"'],
    "02-schema": [
        """
parameters = dict(additionalProperties=False, required=["currency", "amount"], type="object")
parameters["properties"] = {
    "decimals": {"type": "integer", "default": 2},
    "currency": {"enum": ["INR", "EUR"], "type": "string", "description": "To."},
    "amount": {"type": "number"},
}
"""
    ],
    "02-decorator": [
        """
def my_tool(f):
    found = parameters_of(f)
    inner = {"type": "object", "additionalProperties": False}
    inner["properties"] = {p[0]: {"type": JSON_TYPES[p[1]]} for p in found}
    inner["required"] = [p[0] for p in reversed(found) if not p[2]]
    f.schema = dict(name=f.__name__, description=f.__doc__.strip(), parameters=inner)
    return f
"""
    ],
    "02-table": [
        """
def make_table(functions):
    names = [f.__name__ for f in functions]
    if len(set(names)) < len(names):
        raise ValueError([name for name in names if names.count(name) > 1])
    return dict(zip(names, functions))
"""
    ],
    "02-left-out": ['left_out = " decimals"'],
    "02-descriptions": ['about_lookup, about_fetch = "Price, pay.", "Where, shipped."'],
}

WRONG = {
    "02-shown": [('"object"', '"string"', "further out"), ('"object"', '"dict"', "Open `fetch`")],
    "02-schema": [
        ('"number"', '"integer"', "`amount` needs"),
        ('"number"', "float", "JSON's names"),
        (', "enum": ["EUR", "INR"]', "", "`enum`"),
        ('"currency"]', '"currency", "decimals"]', "no default"),
        ('"additionalProperties": False,', "", "extra argument"),
    ],
    "02-decorator": [
        ("return function", "return function.schema", "return function"),
        ("not has_default", "has_default", "no default"),
        ("JSON_TYPES[hint]", "hint", "JSON's names"),
        ("function.__doc__", '"A tool."', "`description`"),
    ],
    "02-table": [
        ("raise ValueError", "print", "must `raise`"),
        ("] = function", "] = function()", "not called"),
        ("named {function.__name__}", "alike", "repeated name"),
    ],
    "02-left-out": [('"decimals"', '"amount"', "required"), ('"decimals"', '"EUR"', "three")],
    "02-descriptions": [
        ("where an order is now, and whether the parcel has shipped", "order data", "Give `fetch`"),
        (
            "Find the price of an order: what the customer had to pay for it",
            "Get order data",
            "ties",
        ),
    ],
}
