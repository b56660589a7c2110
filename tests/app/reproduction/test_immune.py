import pytest

from evostudy.app.reproduction.immune import sections
from evostudy.common.sections import Table


@pytest.fixture(scope="module")
def tables():
    blocks = [block for section in sections(quick=True) for block in section.blocks]
    return {block.caption: block.rows for block in blocks if isinstance(block, Table)}


def test_a_group_filter_helps_a_shared_taste_far_more_than_independent_ones(tables):
    rates = {row["people"]: row for row in tables["Mean rejection rate"]}
    assert len(rates) == 4
    for row in rates.values():
        assert row["unfiltered"] == pytest.approx(0.6, abs=0.05)
        assert row["own"] < row["unfiltered"] - 0.05
    shared = [rates[f"{size} with shared tastes"]["group"] for size in (7, 3)]
    assert shared[0] < shared[1] < rates["3 with independent tastes"]["group"] - 0.1


def test_the_genes_of_survivors_grow_more_extreme_with_the_group(tables):
    for row in tables["Mean size of genes 1 to 8"]:
        assert row["unfiltered"] == pytest.approx(90 / 19, abs=0.1)
        assert row["unfiltered"] < row["own"] < row["group"]
