import numpy as np
import pytest

from evostudy.app.reproduction import batik_runs
from evostudy.common.sections import Plot, Table


def test_every_method_is_compared_on_the_same_raters_at_the_same_numbers_of_ratings():
    [section] = batik_runs.sections(quick=True)
    means, by_kind = (block.rows for block in section.blocks if isinstance(block, Table))
    [runs] = (block.rows for block in section.blocks if isinstance(block, Plot))
    assert len(means) == 6
    for row in means:
        own = [run for run in runs if (run["method"], run["ratings"]) == (row["method"], 90)]
        assert [run["kind"] for run in own] == [each["Kind of rater"] for each in by_kind]
        assert row["90 ratings"] == pytest.approx(np.mean([run["quality"] for run in own]))
    shown = {row["method"]: row["patterns shown at 90"] for row in means}
    assert (shown["IGA-T"], shown["IGA-NNISF"]) == (90, 45 + 45 * 9)
