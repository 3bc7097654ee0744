"""The words of a text, as keyword search compares them."""

import re
from functools import lru_cache

from agentlab.models.simulated.word_matching import keywords

CODE = r"(?:\b[^\W\d_]{1,2}-)?\b\w*\d\w*"
_ASKING = frozenset(keywords("when where why"))  # these say nothing about the subject


# A learner's ranking may ask for every piece's terms again for each word of each query.
@lru_cache(maxsize=50_000)
def terms(text: str) -> frozenset[str]:
    """Lesson 07's keywords, each once, and also numbers and codes such as P-417."""
    codes = [code.lower().replace("-", "") for code in re.findall(CODE, text)]
    return frozenset([*keywords(re.sub(CODE, " ", text)), *codes]) - _ASKING
