"""Arguments for a tool whose schema arrives as data, and not from a function's signature."""

import json
import re
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from agentlab.records import Schema
from agentlab.transcript import clip

SHAPE = '{"name": "...", "description": "...", "parameters": {"type": "object", ...}}'


class GivenArguments:
    def __init__(self, schema: Schema) -> None:
        """`schema` is a whole tool's: its name, description and parameters."""
        match schema:
            case {"name": str(name), "description": str(about), "parameters": dict()}:
                self.name, self.description = name, about
            case _:
                raise ValueError(f"A tool's schema must be like {SHAPE}, not {schema!r:.100}.")
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise ValueError(
                f"{name!r:.80} cannot be a tool's name. Providers take up to 64 English letters, "
                "digits, underscores and hyphens."
            )
        if not about.strip():
            raise ValueError(f"The tool {name} needs a description, to say when to use it.")
        try:
            parameters = json.loads(json.dumps(schema["parameters"], allow_nan=False))  # a copy
            dialect = validator_for(parameters, default=Draft202012Validator)
            dialect.check_schema(parameters)
        except (SchemaError, TypeError, ValueError, AttributeError, RecursionError) as error:
            why = clip(getattr(error, "message", str(error)))
            raise ValueError(f"The parameters of {name} are not a JSON Schema: {why}.") from None
        if parameters.setdefault("type", "object") != "object":
            raise ValueError(f'Arguments go by name, so give {name} parameters of type "object".')
        parameters.setdefault("properties", {})  # some providers demand it
        self.schema: Schema = parameters
        # With no registry of its own, jsonschema would fetch any address that a $ref names.
        self._validator = dialect(parameters, registry=Registry())

    def read(self, arguments: Any) -> dict[str, Any]:
        """The arguments as they came. Nothing is converted, and no default is filled in."""
        try:
            errors = [best_match([e]) for e in islice(self._validator.iter_errors(arguments), 5)]
        except Unresolvable as error:
            raise ValueError(f"The schema refers to {error.ref}, which it lacks.") from None
        if errors:
            places = [".".join(map(str, error.absolute_path)) for error in errors]
            said = [clip(error.message, 300) for error in errors]
            pairs = zip(places, said, strict=True)
            raise ValueError(" ".join(f"{at}: {why}." if at else f"{why}." for at, why in pairs))
        return dict(arguments)
