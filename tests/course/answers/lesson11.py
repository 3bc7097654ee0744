RIGHT = {
    "11-shape": [
        """
class Row(BaseModel):
    quantity: int
    product: str
class Cart(BaseModel):
    items: list[Row]
    customer: str
    coupon: str | None = None
basket_shape = Cart
"""
    ],
    "11-read": [
        """
import json
def read_shape(reply, shape):
    try:
        assert reply.finish == "end", "It was cut off."
        return shape(**json.loads(without_fence(reply.text.strip()))), None
    except Exception as error:
        return None, repr(error)
"""
    ],
    "11-retry": [
        """
def extract_or_none(model, text, shape, read):
    def ask(*messages):
        return model(Context("Be exact.", [], messages, [], shape.model_json_schema()))
    first = ask(Message("user", text))
    value, why = read(first, shape)
    if value:
        return value
    more = Message("assistant", first.text), Message("feedback", "Wrong: " + why)
    return read(ask(Message("user", text), *more), shape)[0]
"""
    ],
    "11-steps": ['steps_shown = "two"'],
}

WRONG = {
    "11-shape": [
        ("str | None", "str", "allow None"),
        ("list[Item]", "list", "class of its own"),
        ("quantity: int", "quantity: float", "whole number"),
    ],
    "11-read": [
        ("without_fence(reply.text.strip())", "reply.text", "fence"),
        ('!= "end"', '== "refused"', "did not finish"),
        ("str(error)", '"Bad."', "error's message"),
    ],
    "11-retry": [
        ("range(2)", "range(3)", "give up"),
        ('messages.append(Message("feedback", problem))', "", "second try"),
        (", output_schema=shape.model_json_schema()", "", "output_schema"),
    ],
    "11-steps": [("= 2", "= 4", "not steps"), ("= 2", "= 1", "label")],
}
