"""What a Space's hardware means for a study."""

import os
from contextlib import closing

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.study.capacity import REMEDIES, screen_seconds
from evostudy.study.renderer import Renderer
from evostudy.study.study import Study

DEFAULT = "cpu-basic"
ZERO_GPU = "zero-a10g"
ALIASES = {"cpu": DEFAULT, "gpu": "t4-small", "zerogpu": ZERO_GPU}
RENDERING_CORES = {DEFAULT: 2, "cpu-upgrade": 8, ZERO_GPU: 2}
"""Of the kinds on which pictures are rendered without a GPU. ZeroGPU's count is not published."""
SLOWDOWN = 1.5
"""An allowance for a Space's cores being older than this machine's."""


def hardware_named(name: str) -> str:
    from huggingface_hub import SpaceHardware

    kinds = ALIASES | {kind.value: kind.value for kind in SpaceHardware}
    if name.lower() not in kinds:
        raise UserError(f"there is no hardware named {name}; use one of: {', '.join(kinds)}")
    return kinds[name.lower()]


def hide_gpu() -> None:
    """Before the model loads, so that it is timed as a Space without a GPU would run it."""
    os.environ["CUDA_VISIBLE_DEVICES"] = ""


def check_wait_on(hardware: str, study: Study) -> str:
    """Says what wait to expect, or stops if it is over the study's budget."""
    budget = study.file.wait_budget_seconds
    if hardware not in RENDERING_CORES and any(isinstance(task.medium, StyleGan) for task in study.tasks):
        return f"not timed here; the Space checks its GPU against the budget of {budget:g} s when it starts"
    cores = RENDERING_CORES.get(hardware, RENDERING_CORES[DEFAULT])
    with closing(Renderer(workers=1)) as renderer:
        seconds = screen_seconds(study, renderer) * SLOWDOWN / cores
        if seconds > budget:
            # A second look, so that a passing load does not stop a study.
            seconds = screen_seconds(study, renderer) * SLOWDOWN / cores
    if seconds > budget:
        raise UserError(
            f"a generation would take about {seconds:.2g} s on {hardware}, over the study's budget of "
            f"{budget:g} s. {REMEDIES} The Space's hardware is set with --hardware."
        )
    if not seconds:
        return "this task renders no population, so there is nothing to time"
    return f"about {seconds:.2g} s a generation on {hardware}; the budget is {budget:g} s"
