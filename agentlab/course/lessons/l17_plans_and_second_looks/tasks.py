"""The jobs and the rotas as tasks for `evaluate`. Each has a world of its own."""

from copy import deepcopy

from agentlab.course.evaluation import Task

from .rota_examples import ROTAS
from .rota_rules import Rota
from .stockroom import Stockroom
from .stockroom_jobs import JOBS


def as_task(case: Rota | Stockroom) -> Task:
    return Task(
        case.request,
        setup=lambda: deepcopy(case),
        check=lambda run, world: world.faults(run.answer),
    )


JOB_TASKS = [as_task(job) for job in JOBS]
ROTA_TASKS = [as_task(rota) for rota in ROTAS]
