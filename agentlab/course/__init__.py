"""What the lessons use: checks, and the example shop."""

from agentlab.course.checks import check, yours_or_ours

__all__ = ["check", "yours_or_ours"]
