"""The little that can be recomputed from the immune-system paper, whose results table we lack."""

import numpy as np

from evostudy.analysis.stats.exact import signed_rank
from evostudy.app.reproduction.checks import ALPHA, Audit, Check, compared
from evostudy.common.sections import Table

PAPER = "immune"

_EXAMPLE = np.array([(0, 0, 0, 0, 1, 8, 1, 1, 2), (7, 3, 6, 2, 1, 1, 3, 3, 2)])
_GROUP, _SMALL_GROUP = 7, 3


def printed_tables() -> Audit:
    smallest = {people: signed_rank(np.arange(1.0, people + 1))["p"] for people in (_GROUP, _SMALL_GROUP)}
    distance = compared(
        "Distance", "Between the two example genotypes", "7", float(np.ptp(_EXAMPLE, axis=0).max())
    )
    own_filter = Check(
        "Results",
        "Own detectors against none, signed-rank test",
        "significant",
        f"The rates are missing; {_GROUP} people can reach p = {smallest[_GROUP]:.4f}",
        "cannot be checked" if smallest[_GROUP] < ALPHA else "differs",
        smallest[_GROUP],
    )
    rows = [{"Participants": people, "Smallest two-sided p": p} for people, p in smallest.items()]
    return Audit(
        [distance, own_filter], [Table("What a signed-rank test can show with the paper's groups", rows)]
    )
