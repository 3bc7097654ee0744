import json

import pydantic
import pytest

from agentlab import Reply, extract
from agentlab.models import ScriptedModel
from agentlab.tools.strict_schema import allows_strict, tightened
from agentlab.tools.validation import json_schema
from models.bodies import PROVIDERS, body, model_for


class Person(pydantic.BaseModel):
    name: str
    age: int = pydantic.Field(ge=0)
    city: str | None = None


class Family(pydantic.BaseModel):
    head: Person = pydantic.Field(description="The eldest.")
    children: list[Person]


class Tree(pydantic.BaseModel):
    branches: list["Tree"]


class Forest(pydantic.BaseModel):
    trees: list[Tree]


class Tally(pydantic.BaseModel):
    counts: dict[str, int]


FAMILY = Family(head=Person(name="Ana", age=40), children=[Person(name="Bo", age=4)])


@pytest.mark.parametrize("api", PROVIDERS)
def test_nested_models_and_lists_on_every_api(api, server):
    server.serve(body(api, FAMILY.model_dump_json()))
    assert extract(model_for(api, server), "Ana is 40...", Family) == FAMILY
    request = server.requests[0]
    sent = {
        "chat": lambda: request["response_format"]["json_schema"],
        "responses": lambda: request["text"]["format"],
        "messages": lambda: request["output_config"]["format"] | {"strict": True},
    }[api]()
    person = sent["schema"]["$defs"]["Person"]
    assert sent["strict"] and person["additionalProperties"] is False
    assert person["required"] == ["name", "age", "city"] and "minimum" not in json.dumps(person)


def test_json_written_twice_in_two_messages(server):
    twice = body("responses", FAMILY.model_dump_json())
    server.serve(twice | {"output": twice["output"] * 2})
    assert extract(model_for("responses", server), "Ana...", Family) == FAMILY


@pytest.mark.parametrize("shape", [Tree, Forest, Tally])
def test_what_strict_mode_cannot_hold(shape):
    assert not allows_strict(tightened(json_schema(shape)), with_optionals=True)


def test_one_retry_with_the_error():
    model = ScriptedModel(
        '{"name": "Bo", "age": -1}', '<think>Oh</think>```json\n{"name": "Bo", "age": 1}\n```'
    )
    assert extract(model, "Bo is 1", Person) == Person(name="Bo", age=1)
    assert "age: Input should be greater" in model.contexts[1].messages[-1].text


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        (["Sure!", "[]"], "two tries"),
        ([Reply('{"name": "Bo", "age": 1}', finish="truncated")] * 2, "cut off"),
        ([Reply(finish="refused", refusal="No.")], "declined. No."),
    ],
)
def test_then_it_raises(replies, cause):
    with pytest.raises(ValueError, match=cause):
        extract(ScriptedModel(*replies), "Bo is 1", Person)


def test_it_needs_a_pydantic_class():
    with pytest.raises(TypeError, match="BaseModel"):
        extract(ScriptedModel(), "Bo is 1", dict)
