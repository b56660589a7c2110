from collections.abc import Sequence
from dataclasses import dataclass

from evostudy.common.tables import Sheet

_USUAL_NAMES = {
    "participant": (
        "participant",
        "participant_id",
        "subject",
        "subject_id",
        "patient",
        "person",
        "user",
        "pid",
        "id",
    ),
    "sequence": ("sequence", "seq", "order"),
    "period": ("period",),
    "condition": ("condition", "treatment", "trt"),
}


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How to read a table. Whatever is left out is found from the headings."""

    participant: str | None = None
    sequence: str | None = None
    period: str | None = None
    condition: str | None = None
    outcomes: Sequence[str] = ()
    """By default, every numeric column."""
    conditions: Sequence[str] = ()
    """The order for contrasts, by default alphabetical. In a wide table, what A, B... stand for."""
    period_columns: Sequence[str] = ()
    """In a wide table, the columns that hold periods 1, 2..."""
    unordered: bool = False
    """Everyone had every condition, in no order that was recorded."""
    worksheet: str | None = None
    decimal: str | None = None

    def locate(self, sheet: Sheet) -> dict[str, str]:
        """The table's column for each of participant, sequence, period and condition that it has."""
        stated = {role: sheet.require(name) for role in _USUAL_NAMES if (name := getattr(self, role))}
        taken = {*stated.values(), *map(sheet.find, self.outcomes)}
        usual = {
            role: sheet.find(*(name for name in names if name not in taken))
            for role, names in _USUAL_NAMES.items()
        }
        return {role: column for role, column in (usual | stated).items() if column}
