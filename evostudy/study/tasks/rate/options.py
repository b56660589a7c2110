"""What an experimenter sets, and what a participant sends."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from evostudy.common.errors import UserError
from evostudy.common.settings import Settings
from evostudy.engine.methods.iga.variants import FuzzyOptions
from evostudy.engine.methods.rating import RATING_METHODS, TOP_RATING
from evostudy.engine.methods.thompson import ThompsonOptions
from evostudy.study.tasks.base import Action, TaskOptions

MOST_PATTERNS = 16
MOST_HESITATION_MS = 3_600_000


class RateOptions(TaskOptions, FuzzyOptions, ThompsonOptions):
    """Each method reads the settings that it has, so conditions can share the rest."""

    method: str = "thompson"
    population: int = Field(9, ge=2, le=MOST_PATTERNS)
    max_ratings: int = Field(270, ge=1, le=1000)
    max_generations: int = Field(300, ge=1, le=1000)
    scale: Literal["score", "interval", "alternate"] | None = None
    """What the person gives; by default what the method was designed for."""
    assist: Literal["offer", "always", "never"] = "offer"
    """Whether the person decides when a surrogate takes over."""
    satisfactory: float = Field(70, ge=0, le=TOP_RATING)
    """A pattern rated above this counts as satisfactory."""

    @field_validator("method")
    @classmethod
    def _method_exists(cls, name: str) -> str:
        try:
            RATING_METHODS[name]
        except UserError as error:
            raise ValueError(str(error)) from None
        return name


class Rating(Settings):
    place: int = Field(ge=0, lt=MOST_PATTERNS)
    low: int = Field(ge=0, le=TOP_RATING)
    high: int = Field(ge=0, le=TOP_RATING)
    """Equal to `low` for a score."""
    hesitation_ms: int = Field(ge=0, le=MOST_HESITATION_MS)

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.low > self.high:
            raise ValueError("`low` is above `high`")
        return self


class Rate(Action):
    """Asks for the next generation."""

    type: Literal["rate"]
    ratings: list[Rating] = Field(max_length=MOST_PATTERNS)
    assist: bool = False


class Stop(Action):
    """Goes on to choose the final design, with whatever has been rated on this screen."""

    type: Literal["stop"]
    ratings: list[Rating] = Field(max_length=MOST_PATTERNS)


class Resume(Action):
    type: Literal["resume"]


class Choose(Action):
    type: Literal["choose"]
    place: int = Field(ge=0, lt=2 * MOST_PATTERNS)
    rating: int = Field(ge=0, le=TOP_RATING)
