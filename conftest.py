"""Keeps the tests, and the kernels that they start, away from the developer's own settings."""

import os
import re

from hypothesis import settings

for name in list(os.environ):
    if re.match(r"(AGENTLAB|OPENAI|ANTHROPIC)_", name):
        del os.environ[name]
os.environ.update(AGENTLAB_MODEL="simulated", AGENTLAB_STRICT="1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # Built now, or a notebook's output could hold matplotlib's "building the font cache".
    import matplotlib.font_manager  # noqa: F401
