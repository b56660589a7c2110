import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from evostudy.engine.media import MEDIA
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.breeder import Choice
from evostudy.engine.methods.dawkins import Dawkins


def litter(parent, mutation, count=18):
    choice = Choice(selected=[0], mutation=mutation)
    return (
        Dawkins(Biomorph())
        .children(None, np.array([parent]), choice, count, np.random.default_rng(0))
        .genomes
    )


def test_a_litter_of_eighteen_is_every_gene_one_up_and_one_down():
    parent = [1, -2, 3, -4, 5, -6, 7, -8, 5]
    steps = np.concatenate([np.eye(9, dtype=int), -np.eye(9, dtype=int)])
    assert sorted((litter(parent, 0) - parent).tolist()) == sorted(steps.tolist())


def test_siblings_differ_in_a_corner_of_the_space_and_in_a_large_litter():
    assert len(np.unique(litter([9] * 9, 0), axis=0)) == 18
    assert len(np.unique(litter([0] * 8 + [5], 0, count=36), axis=0)) == 36


def test_full_mutation_moves_a_gene_by_five_and_the_depth_by_two():
    parent = [0] * 8 + [5]
    assert np.abs(litter(parent, 1) - parent).max(axis=0).tolist() == [5] * 8 + [2]


@given(st.sampled_from(["biomorph", "batik", "gray_scott", "lenia"]), st.floats(0, 1), st.integers(0, 2**32))
def test_each_child_is_a_selected_parent_with_one_gene_changed_within_its_bounds(name, mutation, seed):
    medium, rng = MEDIA[name](), np.random.default_rng(seed)
    population = medium.sample(6, rng)
    brood = Dawkins(medium).children(None, population, Choice(selected=[1, 4], mutation=mutation), 20, rng)
    parents = np.ravel(brood.parents)
    assert set(parents) <= {1, 4}
    assert ((brood.genomes != population[parents]).sum(axis=1) == 1).all()
    assert ((medium.lower <= brood.genomes) & (brood.genomes <= medium.upper)).all()
