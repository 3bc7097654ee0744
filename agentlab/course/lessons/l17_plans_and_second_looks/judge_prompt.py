"""What a judge is told, and the form of its reply."""

from pydantic import BaseModel, ConfigDict

JUDGE = """\
You review an answer that was given to a request. Check it against each thing that the request
asks for, and write that checking under "working". Then, under "faults", write one sentence for
each place where it breaks the request. If there is none, leave that list empty."""


class Review(BaseModel):
    model_config = ConfigDict(extra="forbid")

    working: str  # first, so that the model checks before it decides
    faults: list[str]
