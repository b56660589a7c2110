"""Planned power of the test that a report leads with, for one pair of conditions."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from evostudy.common.errors import UserError

MAX_PARTICIPANTS = 1_000_000
_NODES, _WEIGHTS = special.roots_legendre(400)


@dataclass(frozen=True, kw_only=True)
class Scenario:
    design: Literal["crossover", "between", "interleaved"]
    difference: float
    sd: float
    """Of a person's difference between two conditions; between subjects, of one value."""
    conditions: int = 2
    alpha: float = 0.05
    margin: float | None = None
    """Set for the power to show equivalence instead of a difference."""

    @property
    def arms(self) -> int:
        if self.design == "interleaved":
            return 1
        # A Williams design for an odd number of conditions needs a second, mirrored square.
        return self.conditions * (2 if self.design == "crossover" and self.conditions % 2 else 1)

    @property
    def level(self) -> float:
        """Holm's strictest threshold, over all pairs. Equivalence of every pair needs no adjustment."""
        return self.alpha if self.margin else self.alpha / math.comb(self.conditions, 2)

    def df(self, people: int) -> int:
        if self.design == "between":
            return people - self.conditions
        return (self.conditions - 1) * (people - (2 if self.design == "crossover" else 1))

    def power(self, people: int) -> float:
        """For equal arms. Integrating over the estimated SD serves the t test and equivalence alike."""
        df = self.df(people)
        if df < 1 or people < self.arms:
            raise UserError(f"{people} participants are too few for this design")
        se = self.sd * math.sqrt((2 * self.conditions if self.design == "between" else 1) / people)
        estimated_sd = np.sqrt(special.chdtri(df, (_NODES + 1) / 2) / df)
        shift = self.difference / se
        if self.margin:
            room = np.maximum(self.margin / se - special.stdtrit(df, 1 - self.level) * estimated_sd, 0)
            chance = special.ndtr(room - shift) - special.ndtr(-room - shift)
        else:
            critical = special.stdtrit(df, 1 - self.level / 2) * estimated_sd
            chance = special.ndtr(shift - critical) + special.ndtr(-shift - critical)
        return float(_WEIGHTS @ chance / 2)

    def sample_size(self, power: float) -> int:
        """The fewest people, in equal arms, who give this power."""
        if self.margin and abs(self.difference) >= self.margin:
            raise UserError("the true difference must lie inside the margin for equivalence to be shown")
        sizes = range(self.arms, MAX_PARTICIPANTS + 1, self.arms)
        index = bisect_left(
            sizes, True, key=lambda people: self.df(people) > 0 and self.power(people) >= power
        )
        if index == len(sizes):
            raise UserError(f"the effect is too small: it needs more than {MAX_PARTICIPANTS:,} participants")
        return sizes[index]
