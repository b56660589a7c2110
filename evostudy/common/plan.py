from typing import Literal, Self

from pydantic import Field, model_validator

from evostudy.common.settings import Settings


class ExclusionRule(Settings):
    """Leaves a person out of the analysis when a column passes a limit in any of their periods."""

    column: str
    below: float | None = None
    above: float | None = None
    reason: str | None = None

    @model_validator(mode="after")
    def _has_limit(self) -> Self:
        if self.below is None and self.above is None:
            raise ValueError("an exclusion rule needs `below` or `above`")
        return self


class Plan(Settings):
    """What was decided before the data were seen. Everything else in a report is exploratory."""

    primary: str | None = None
    """The column of measures.csv that answers the study's question."""
    secondary: tuple[str, ...] = ()
    missing: Literal["complete_cases", "mixed_model"] = "complete_cases"
    exclude: tuple[ExclusionRule, ...] = ()
    equivalence_margin: float | None = Field(None, gt=0)
    """In the primary outcome's units."""
    alpha: float = Field(0.05, gt=0, lt=0.5)
