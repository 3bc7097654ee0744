"""What the lessons use: checks, recorded runs, and the example shop."""

from agentlab.course.checks import check, yours_or_ours
from agentlab.course.recorded import real_model

__all__ = ["check", "real_model", "yours_or_ours"]
