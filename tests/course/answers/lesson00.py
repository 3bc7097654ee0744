RIGHT = {
    "00-messages": ['messages_shown = "5"'],
    "00-stock": [
        """
def check_stock(product):
    '''How many are in stock.'''
    left = STOCK.get(product.lower())
    return "We do not sell " + product if left is None else "%s: %d in stock" % (product, left)
"""
    ],
    "00-own-tool": [
        """
def square(number: int):
    '''Square a number.'''
    return number * number
my_tool, my_question = square, "what is the square of 12"
"""
    ],
}

WRONG = {
    "00-messages": [("= 5", "= 6", "after step 3"), ("= 5", "= 3", "step 2")],
    "00-stock": [
        ("product.lower()", "product", "capitals"),
        ("name not in STOCK", "not STOCK.get(name)", "has 0 today"),
        ("sell {name}", "sell piano", "whichever it is"),
        ("name not in STOCK", "False", "raised an error"),
    ],
    "00-own-tool": [
        ("What is the postage for 2.5 kg to Kenya?", "Hello there", "matches words"),
        ("2.5 kg to ", "", "no value"),
        ("kilos: float", "kilos", "type hint"),
        ("return f", "f", "returned None"),
        ("    return f", "    while True: pass\n    return f", "never ends"),
        ("my_tool = get_postage", "my_tool = get_postage('Peru', 1)", "no brackets"),
        ("my_tool = get_postage", "my_tool = get_order_status", "your own"),
    ],
}
