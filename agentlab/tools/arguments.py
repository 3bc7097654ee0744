"""A function's parameters: as a JSON Schema for the model, and a pydantic model to check them."""

import inspect
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated, Any, get_type_hints

import pydantic
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from agentlab.records import Schema
from agentlab.tools.docstrings import read_docstring
from agentlab.tools.validation import json_schema


def describe(function: Callable[..., Any]) -> tuple[str, str, "Arguments"]:
    """The name, description and arguments of the tool that a function makes."""
    name = getattr(function, "__name__", "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        raise ValueError(
            f"{name!r} cannot be a tool's name. Define the function with def, and name "
            "it with up to 64 English letters, digits and underscores."
        )
    docstring, names = inspect.getdoc(function) or "", inspect.signature(function).parameters
    description, about_parameters = read_docstring(docstring, names)
    if not description:
        raise ValueError(
            f"The tool {name} has no description, so a model cannot tell when to use it. "
            'Add a docstring under the def line: """What the tool does."""'
        )
    return name, description, Arguments(function, about_parameters)


def is_unbound_method(function: Callable[..., Any]) -> bool:
    *owners, _ = getattr(function, "__qualname__", "").split(".")
    first = next(iter(inspect.signature(function).parameters), None)
    return (
        not inspect.ismethod(function)
        and first in ("self", "cls")
        and owners[-1:] not in ([], ["<locals>"])
    )


class Arguments:
    def __init__(self, function: Callable[..., Any], about: dict[str, str]) -> None:
        self._name = function.__name__
        parameters = list(inspect.signature(function).parameters.values())
        self._parameters = parameters[1:] if is_unbound_method(function) else parameters
        if any(p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) for p in self._parameters):
            raise ValueError(
                f"A model passes arguments by name, so {self._name} cannot take *args, "
                "**kwargs or positional-only parameters. List each parameter by name."
            )
        try:
            hints = get_type_hints(function, include_extras=True)
            fields: dict[str, Any] = {
                f"argument_{number}": _field(each, hints.get(each.name, str), about)
                for number, each in enumerate(self._parameters)
            }
            config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)
            self.shape = pydantic.create_model(self._name, __config__=config, **fields)
            self.schema: Schema = json_schema(self.shape)
        except (NameError, pydantic.PydanticUserError) as error:
            raise ValueError(self._advice(error)) from error
        self.names = dict(zip(fields, (each.name for each in self._parameters), strict=True))
        self.defaults = {
            each.name: each.default
            for each, field in zip(self._parameters, self.shape.model_fields.values(), strict=True)
            if each.default is not each.empty
            and not (isinstance(each.default, FieldInfo) or field.validate_default)
        }
        self.may_be_none = {each.name for each in self._parameters if each.default is None}

    def _advice(self, error: Exception) -> str:
        if getattr(error, "code", None) == "typed-dict-version":
            return (
                f"{self._name} uses typing.TypedDict, which cannot be read before Python 3.12. "
                "Write `from typing_extensions import TypedDict` in its place."
            )
        return (
            f"A type hint of {self._name} cannot become JSON Schema. Use str, int, float, bool, "
            "list, dict, Literal, or an enum or pydantic model defined outside any function."
        )


def _field(parameter: inspect.Parameter, hint: Any, about: dict[str, str]) -> tuple[Any, Any]:
    name, default = parameter.name, parameter.default
    described: dict[str, Any] = {"description": about[name]} if name in about else {}
    # The real name is an alias, because pydantic keeps names like `schema` for itself.
    annotated = Annotated[hint, pydantic.Field(alias=name, **described)]
    if default is parameter.empty or default is ...:
        return annotated, ...
    if isinstance(default, FieldInfo):
        return annotated, default
    with suppress(ValueError, TypeError):
        if not isinstance(default, Iterator):  # writing it down would use it up
            plain = to_jsonable_python(default)
            if isinstance(default, set | frozenset):  # or its order would differ in each process
                plain.sort(key=repr)
            json.dumps(plain, allow_nan=False)
            return annotated, plain
    # JSON cannot hold it, so the model is told only that it may leave this one out.
    return annotated, pydantic.Field(default_factory=lambda: None)
