from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from evostudy.engine.methods.imgep.explorer import INITIAL_SAMPLES, PAPER_REGION, TOTAL_SAMPLES
from evostudy.engine.methods.imgep.policies import Policy
from evostudy.engine.methods.imgep.region import Region
from evostudy.study.tasks.base import Action, TaskOptions


class ExploreOptions(TaskOptions):
    policy: Policy = "nrab"
    balance: float | None = Field(None, ge=0, le=1)
    """The share of steps that `nrab` or `screened` aims at the region."""
    initial: int = Field(INITIAL_SAMPLES, ge=10, le=1000)
    samples: int = Field(TOTAL_SAMPLES, le=5000)
    """The budget, counting the initial random samples."""
    batch: int = Field(8, ge=1, le=32)
    batch_seconds: float = Field(2, ge=0.05, le=60)
    """The pace: one batch every so many seconds."""
    goal_regions: tuple[Annotated[Region, Field(min_length=1)], ...] = Field((PAPER_REGION,), max_length=50)
    """Each period is assigned one, and scored on it. With none, a period is scored on its last region."""

    @model_validator(mode="after")
    def _leaves_samples_to_steer(self) -> Self:
        if self.samples <= self.initial:
            raise ValueError("`samples` counts the `initial` ones too, so it must be larger")
        return self


Sample = Annotated[int, Field(ge=0, description="A pattern's place in the order of discovery, from 0")]


class Advance(Action):
    type: Literal["advance"]
    running_seconds: float = Field(ge=0, le=3600)
    """How long the search ran for this batch, without pauses."""


class Steer(Action):
    type: Literal["steer"]
    ranges: Region = Field(exclude=True)


class Control(Action):
    type: Literal["pause", "resume", "finish"]


class Mark(Action):
    type: Literal["inspect", "favourite", "unfavourite"]
    sample: Sample


class Browse(Action):
    type: Literal["browse"]
    sample: Sample | None
    """The newest pattern on the gallery's page, by its place in the order of discovery from 0; or none."""
