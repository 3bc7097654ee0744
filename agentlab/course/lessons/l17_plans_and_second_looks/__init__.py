"""Lesson 17: plans and second looks.

stockroom.py        the tools and rules of a stockroom
stockroom_jobs.py   the jobs to do in it
rota_rules.py       a work schedule, and the code that tests one
rota_examples.py    schedules to write, and drafts to judge
tasks.py            the jobs and schedules as tasks for `evaluate`
judge_prompt.py     what a judge is told, and the form of its reply
scripted_models.py  stand-ins for a model
picture.py          a plan, step by step
answers.py          the course's answers, which the notebook calls `ours`
checks.py           the exercises, and how each is checked
"""

from . import answers as ours
from .checks import EXERCISES
from .judge_prompt import JUDGE, Review
from .picture import plan_picture
from .rota_examples import ROTAS, WRITTEN_DRAFTS, marked_draft
from .rota_rules import Rota, written_out
from .scripted_models import box_ticking_model, distracted_model, planning_model
from .stockroom import RULES, Stockroom
from .stockroom_jobs import three_orders
from .tasks import JOB_TASKS, ROTA_TASKS

__all__ = [
    "EXERCISES",
    "JOB_TASKS",
    "JUDGE",
    "ROTAS",
    "ROTA_TASKS",
    "RULES",
    "WRITTEN_DRAFTS",
    "Review",
    "Rota",
    "Stockroom",
    "box_ticking_model",
    "distracted_model",
    "marked_draft",
    "ours",
    "plan_picture",
    "planning_model",
    "three_orders",
    "written_out",
]
