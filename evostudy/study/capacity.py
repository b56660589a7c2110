"""How long this machine takes to render a screen, and how many people that lets it hold."""

import time

from evostudy.common.errors import UserError
from evostudy.study.pictures import drawn
from evostudy.study.randomness import generator
from evostudy.study.renderer import Renderer, leave_cores_to_workers
from evostudy.study.study import Study
from evostudy.study.tasks.base import Task

THINKING_SECONDS = 10
SAFE_LOAD = 0.6
"""The share of the processor above which clicks start to queue behind each other."""
SAMPLE_SECONDS = 0.25
REQUEST_SECONDS = 0.008
"""Allowed for all of a click but its rendering, with the guesses before it."""

REMEDIES = "Use a GPU, a distilled model (`evostudy model distill`), or a larger `wait_budget_seconds`."


def screen_seconds(study: Study, renderer: Renderer) -> float:
    """For the slowest condition, with nothing rendered ahead."""
    slowest = {(type(task.medium), repr(task.medium.options)): task for task in _by_size(study)}
    return max((_time(task, renderer) for task in slowest.values()), default=0)


def seats(study: Study, renderer: Renderer) -> int:
    """How many people this server holds at its recent speed. Each of them thinks and waits in turn."""
    screens = (renderer.seconds_for(task.medium, task.pictures_per_screen) for task in _by_size(study))
    seconds = max(screens, default=0)
    cycle = THINKING_SECONDS + study.file.wait_budget_seconds
    return max(int(SAFE_LOAD * cycle / (seconds + REQUEST_SECONDS)), 1)


def check_wait(study: Study, renderer: Renderer) -> None:
    budget = study.file.wait_budget_seconds
    # A second look, so that a passing load does not stop a study.
    if screen_seconds(study, renderer) > budget and (seconds := screen_seconds(study, renderer)) > budget:
        raise UserError(
            f"a generation takes {seconds:.2g} s here, over the study's budget of {budget:g} s. {REMEDIES}"
        )


def describe_capacity(study: Study) -> str:
    leave_cores_to_workers(task.medium for task in study.tasks)
    renderer = Renderer()
    seconds, budget = screen_seconds(study, renderer), study.file.wait_budget_seconds
    renderer.close()
    if not seconds:
        return "Time:    this task renders no population, so there is nothing to time."
    verdict = (
        f"Over the budget of {budget:g} s. {REMEDIES}" if seconds > budget else f"The budget is {budget:g} s."
    )
    return (
        f"Time:    a generation takes {seconds:.2g} s on this machine. {verdict}\n"
        f"Holds:   about {seats(study, renderer)} at once, if each thinks for {THINKING_SECONDS} s."
    )


def _by_size(study: Study) -> list[Task]:
    return sorted(
        (task for task in study.tasks if task.pictures_per_screen), key=lambda task: task.pictures_per_screen
    )


def _time(task: Task, renderer: Renderer) -> float:
    """A slow model is timed on a few pictures, since a whole screen could take minutes."""
    rng, count = generator("timing", time.time_ns()), task.pictures_per_screen

    def seconds_for(sample: int) -> float:
        pictures = drawn(task.medium, task.medium.sample(sample, rng))
        start = time.perf_counter()
        renderer.files(pictures)
        return (time.perf_counter() - start) * count / sample

    few = min(renderer.workers, count)
    seconds_for(few)
    estimate = seconds_for(few)
    return estimate if estimate * few / count > SAMPLE_SECONDS else seconds_for(count)
