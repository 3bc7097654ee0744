"""The course has no answer to fall back on for a learner's own brief, so later cells wait."""

from typing import Any

from agentlab.course.checks import judge


def ready(exercise_id: str, *answers: Any) -> bool:
    """Whether that check passes. If it does not, say what the cell is waiting for."""
    if judge(exercise_id, *answers).result == "right":
        return True
    print(f'This cell waits for the check "{exercise_id}". Run it again once that passes.')
    return False
