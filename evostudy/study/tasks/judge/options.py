from typing import Literal

from pydantic import Field

from evostudy.engine.methods.immune.filter import FilterOptions
from evostudy.study.tasks.base import Action, TaskOptions

LONGEST_REACTION_MS = 86_400_000


class JudgeOptions(TaskOptions, FilterOptions):
    mode: Literal["train", "test"] = "train"
    """`train`: each rejection becomes a detector. `test`: figures pass a finished filter."""
    coverage: float = Field(default=0.5, gt=0, le=0.95)
    """Training ends once detectors cover this share of the space."""
    figure_limit: int = Field(default=600, ge=1, le=5000)
    """Training also ends after this many figures, for someone who rejects few."""
    stream: Literal["unfiltered", "own", "group"] = "unfiltered"
    """Whose detectors a test's figures have survived."""
    figures: int = Field(default=50, ge=1, le=1000)
    """How many figures a test shows for each condition."""
    ahead: int | None = Field(default=None, ge=3, le=256)
    """How many figures the browser holds ready. By default 200 Biomorphs, or 8 of a slower medium."""


class Judge(Action):
    type: Literal["judge"]
    figure: int = Field(ge=0)
    """The figure's place among those drawn for this block, from 0"""
    verdict: Literal["accept", "reject"]
    """accept or reject; it was taken back if an `undo` of the same figure follows"""
    reaction_ms: float = Field(ge=0, le=LONGEST_REACTION_MS)
    """From the figure appearing to the answer, by the browser's clock"""
    answered_by: Literal["key", "click", "swipe"]
    """key, click or swipe"""


class Undo(Action):
    type: Literal["undo"]
    figure: int = Field(ge=0)


class Finish(Action):
    type: Literal["finish"]
