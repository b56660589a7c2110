"""What is analysed, whether it came from an export or from someone's own file."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from evostudy.common.plan import Plan

Design = Literal["crossover", "between", "interleaved", "single"]
KEYS = ["participant", "sequence", "period", "condition"]
NUMERIC = ("continuous", "count", "rating", "binary")


class Amendment(BaseModel):
    time: datetime
    changes: list[str]
    after_reveal: bool = False


class Study(BaseModel):
    title: str
    design: Design
    conditions: list[str]
    sequences: dict[str, list[str]]
    task_summary: str | None = None
    quota: int | None = None
    plan: Plan = Plan()
    plan_at_reveal: Plan | None = None
    revealed_at: datetime | None = None
    amendments: list[Amendment] = []
    declined: int = 0
    withdrawn: int = 0
    simulated: bool = False
    provenance: dict[str, object] = {}

    @property
    def compares(self) -> bool:
        """Where people choose freely among conditions, the design is `single` and nothing is tested."""
        return self.design != "single" and len(self.conditions) > 1

    @property
    def is_within(self) -> bool:
        return self.design in ("crossover", "interleaved")

    @property
    def rows_each(self) -> int:
        """How many rows of measures a complete participant has."""
        return max(map(len, self.sequences.values()), default=len(self.conditions)) if self.is_within else 1

    @property
    def is_ab_ba(self) -> bool:
        once_each = all(len(set(order)) == len(order) for order in self.sequences.values())
        return self.design == "crossover" and len(self.conditions) == self.rows_each == 2 and once_each


@dataclass(frozen=True)
class Variable:
    column: str
    type: str
    label: str
    meaning: str = ""
    scale: str = ""
    reversed: bool = False
    is_outcome: bool = True


@dataclass(frozen=True)
class Dataset:
    study: Study
    measures: pd.DataFrame
    """`KEYS`, then a column for each of `measured`."""
    participants: pd.DataFrame
    """Indexed by participant: sequence, status, excluded, excluded_after_reveal, then `asked`."""
    measured: dict[str, Variable]
    asked: dict[str, Variable] = field(default_factory=dict)
    comments: pd.DataFrame | None = None
    """participant, condition, question, answer."""
    waits: pd.DataFrame | None = None
    """participant, condition, wait_ms."""
    pictures: Path | None = None
    notes: tuple[str, ...] = ()
    """What was assumed or passed over in reading."""
    is_export: bool = False
    """Whether EvoStudy ran the study, and so knows how people were allocated and who left."""
