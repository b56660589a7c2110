import pytest

from evostudy.app.reproduction import exploration
from evostudy.common.sections import Paragraph, Plot, Table


def test_the_reproduction_sets_each_result_beside_the_papers_and_names_what_differs():
    gray_scott, lenia = exploration.sections(quick=True)
    for section, printed in (gray_scott, 90.8), (lenia, 19.0):
        rates, _, claims = (block for block in section.blocks if isinstance(block, Table))
        assert rates.rows[0]["Paper, %"] == printed
        assert rates.rows[0]["Here, %"] == pytest.approx(printed, abs=5)
        failures = [block.text for block in section.blocks if isinstance(block, Paragraph)][1]
        assert all((row["Claim"] in failures) for row in claims.rows if row["Verdict"] == "differs")
        assert [block.caption[:8] for block in section.blocks if isinstance(block, Plot)] == [
            "Figure 3"
        ] * 2 + ["Figure 4"]
