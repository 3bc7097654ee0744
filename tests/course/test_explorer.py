"""What every explorer does."""

import pytest

from agentlab.course.lessons.l01_the_model import CostExplorer
from agentlab.course.lessons.l02_tools import DescriptionPreview
from agentlab.course.lessons.l03_instructions import InstructionsBuilder
from agentlab.course.lessons.l04_the_parser import ParserPlayground
from agentlab.course.lessons.l07_the_assembler import WindowSlider
from agentlab.course.lessons.l08_stop import BudgetSliders
from agentlab.views.output import WIDGET_TYPE

EXPLORERS = [
    BudgetSliders,
    CostExplorer,
    DescriptionPreview,
    InstructionsBuilder,
    ParserPlayground,
    WindowSlider,
]


@pytest.mark.parametrize("kind", EXPLORERS)
def test_a_saved_explorer_keeps_its_result(kind):
    explorer = kind()
    data, _ = explorer._repr_mimebundle_()
    assert WIDGET_TYPE in data and explorer.result.value in data["text/html"]
    assert "&lt;div" not in data["text/html"] and "&lt;table" not in data["text/html"]
