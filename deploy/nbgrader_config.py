"""Put this file in your nbgrader course folder. See docs/nbgrader.md."""

import os
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

SHORT_ANSWER = re.compile(r"^### BEGIN SOLUTION\n.*?^### END SOLUTION$", re.MULTILINE | re.DOTALL)


class ClearLesson(ClearSolutions):
    """Turn a worked lesson into the notebook that learners know."""

    def preprocess_cell(self, cell: NotebookNode, *rest: Any) -> tuple[NotebookNode, Any]:
        # Outside a function, a stub that raises would stop "Run All". There the lesson already
        # has `name = ...`, so the solution is only removed.
        cell.source, short_answers = SHORT_ANSWER.subn("", cell.source)
        cell.source = cell.source.replace("](../images/", "](images/").rstrip()
        if short_answers and self.begin_solution_delimeter not in cell.source:
            return cell, rest[0]
        return super().preprocess_cell(cell, *rest)


c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "agentlab"
c.ClearSolutions.code_stub = {"python": "raise NotImplementedError  # your code goes here"}
c.GenerateAssignment.preprocessors = [
    ClearLesson if step is ClearSolutions else step
    for step in GenerateAssignment.preprocessors.default()
]

# Marking must not depend on, or be billed to, a model that the instructor has set up.
os.environ["AGENTLAB_MODEL"] = "simulated"
