import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common.errors import UserError
from evostudy.engine.media import MEDIA
from evostudy.engine.media.batik.medium import Batik, BatikOptions
from evostudy.engine.methods.iga import operators, surrogate
from evostudy.engine.methods.rating import RATING_METHODS


def rng(seed=0):
    return np.random.default_rng(seed)


def method(name, medium=None, **options):
    kind = RATING_METHODS[name]
    return kind(medium or Batik(), kind.Options(**options))


def rated(method, generation, scores, seconds=2.0):
    given = np.column_stack([scores, scores]).astype(float)
    return {**generation, "given": given, "fitness": method.fitness(generation, given, np.full(9, seconds))}


def evolve(method, taste, generations, seed=0):
    generator, history = rng(seed), []
    generation = method.first(generator)
    for _ in range(generations):
        history.append(rated(method, generation, taste(generation["genomes"])))
        generation = method.next(history, generator)
    return history


def high_genes(genomes):
    return genomes.mean(1) * 14


@pytest.mark.parametrize(
    ("first", "second", "chance"),
    [
        ((60, 80), (20, 50), 1),
        # Overlapping by 20: the lower wins in a triangle of 20²/2 within a rectangle of 40 × 30.
        ((40, 80), (30, 60), 1 - 200 / 1200),
        # Nested: the inner one wins as often as the outer falls below its middle.
        ((30, 50), (20, 100), 20 / 80),
        ((70, 70), (40, 80), 30 / 40),
        ((50, 50), (50, 50), 0.5),
        ((49, 49), (50, 50), 0),
    ],
)
def test_a_duel_is_won_with_the_probability_that_one_interval_exceeds_the_other(first, second, chance):
    winners = operators.tournament(np.array([first, second], float), 200_000, rng())
    assert (winners == 0).mean() == pytest.approx(chance, abs=0.004)


def test_on_scores_a_tournament_selects_by_rank():
    winners = operators.tournament(np.repeat(np.arange(9.0) ** 2, 2).reshape(9, 2), 200_000, rng())
    assert np.bincount(winners) / 200_000 == pytest.approx(np.arange(9) / 36, abs=0.004)


def test_hesitation_widens_the_interval_to_the_half_height_of_a_gaussian():
    intervals = operators.fuzzy_interval(np.array([50.0, 50, 95]), np.array([0.0, 10, 10]), 0.5)
    assert intervals == pytest.approx(np.array([[50, 50], [38.226, 61.774], [83.226, 100]]), abs=0.001)


def test_crossover_swaps_one_inner_stretch_at_the_given_rate():
    zeros = np.zeros((5000, 36), bool)
    first, second = np.split(operators.two_point_crossover(zeros, ~zeros, 0.85, rng()), 2)
    assert (first == ~second).all()
    assert set(np.diff(first).sum(1)) == {0, 2}
    assert first.any(1).mean() == pytest.approx(0.85, abs=0.02)


def test_mutation_is_per_bit():
    assert operators.mutate(np.zeros((5000, 36), bool), 0.05, rng()).sum(1).mean() == pytest.approx(
        1.8, abs=0.06
    )


def test_a_batik_gene_is_three_bits():
    bits = operators.BinaryCode(np.array([8, 1, 8])).encode(np.array([[6, 0, 1]]))
    assert bits.astype(int).tolist() == [[1, 1, 0, 0, 0, 1]]


@given(st.lists(st.integers(1, 256), min_size=1, max_size=12))
def test_bits_decode_to_what_was_encoded_and_never_past_a_genes_end(counts):
    code, levels = operators.BinaryCode(np.array(counts)), rng().integers(counts, size=(9, len(counts)))
    assert (code.decode(code.encode(levels), rng()) == levels).all()
    assert (code.decode(~code.encode(levels), rng()) < counts).all()


def test_back_propagation_matches_numerical_slopes():
    generator = rng()
    weights = [generator.normal(size=shape) for shape in [(12, 7), (1, 7), (7, 2), (1, 2)]]
    inputs, targets = generator.normal(size=(20, 12)), generator.random((20, 2))

    def loss(w):
        hidden = 1 / (1 + np.exp(-inputs @ w[0] - w[1]))
        return ((1 / (1 + np.exp(-hidden @ w[2] - w[3])) - targets) ** 2).sum() / 2

    for layer, slopes in enumerate(surrogate.gradients(weights, inputs, targets, np.ones((20, 1)))):
        nudged = copy.deepcopy(weights)
        nudged[layer][0, 1] += 1e-6
        assert slopes[0, 1] == pytest.approx((loss(nudged) - loss(weights)) / 1e-6, rel=1e-3)


def test_validation_tells_learning_from_merely_meeting_the_tolerance():
    inputs = rng().uniform(-1, 1, (90, 12))
    lawful, random = 0.5 + 0.1 * inputs[:, :2].sum(1), rng(1).normal(0.5, 0.05, 90)
    learnt, guessed = (
        surrogate.train(inputs, centres[:, None] + [-0.05, 0.05], hidden=7, folds=3, rng=rng())
        for centres in (lawful, random)
    )
    assert learnt["correlation"] > 0.95
    assert surrogate.predict(learnt, inputs) == pytest.approx(lawful[:, None] + [-0.05, 0.05], abs=0.04)
    assert guessed["error"] < 0.01
    assert guessed["correlation"] < 0.2


@pytest.mark.parametrize("name", RATING_METHODS.names())
@pytest.mark.parametrize("medium", ["batik", "biomorph", "gray_scott"])
def test_every_method_improves_on_any_bounded_medium_and_repeats_from_its_seed(name, medium):
    medium = MEDIA[medium]()
    chosen = method(name, medium, **({"style_weight": 1, "layout_weight": 0} if name == "iga_bpfif" else {}))

    def taste(genomes):
        return 100 * ((genomes - medium.lower) / (medium.upper - medium.lower)).mean(1)

    runs = [evolve(chosen, taste, 8, seed) for seed in (0, 1, 2, 0)]
    assert np.mean([run[-1]["given"].mean() for run in runs]) > 57
    assert (runs[0][-1]["genomes"] == runs[-1][-1]["genomes"]).all()
    assert all((medium.clip(each["genomes"]) == each["genomes"]).all() for each in runs[0])


@pytest.mark.parametrize("name", RATING_METHODS.names())
def test_every_method_leaves_a_fixed_module_alone(name):
    history = evolve(method(name, Batik(BatikOptions(fixed={"drum": 3}))), high_genes, 6)
    assert {int(gene) for each in history for gene in each["genomes"][:, 4]} == {2}


def test_without_mutation_every_bit_comes_from_a_recorded_parent():
    before, after = evolve(method("iga_t", mutation=0), high_genes, 2)
    mother, father = before["genomes"][after["parents"].T]
    assert not ((after["genomes"] ^ mother) & (after["genomes"] ^ father)).any()


def test_fuzzy_fitness_is_half_score_and_half_layout_with_capped_hesitation():
    bpfif = method("iga_bpfif")
    generation = bpfif.first(rng())
    centres = 20 + 50 * bpfif.medium.layout(generation["genomes"]).mean(1)
    for seconds, reach in [(4, 4.7096), (600, 17.661)]:
        fitness = rated(bpfif, generation, [40] * 9, seconds)["fitness"]
        assert fitness == pytest.approx(centres[:, None] + [-reach, reach], abs=0.001)


def test_nnisf_asks_only_about_the_most_promising_pattern():
    nnisf = method("iga_nnisf")
    generation = nnisf.next(evolve(nnisf, high_genes, 5), rng(), assisted=True)
    assert [nnisf.can_assist(count) for count in (4, 5)] == [False, True]
    assert generation["required"] == [generation["predicted"].sum(1).argmax()]
    assert [each.shape for each in generation["surrogate"]["weights"][::2]] == [(12, 7), (7, 2)]


def test_bpfif_shows_the_best_of_nine_generations_with_scores_on_the_persons_scale():
    bpfif = method("iga_bpfif")
    generation = bpfif.next(evolve(bpfif, high_genes, 5), rng(), assisted=True)
    searched = generation["searched"].reshape(9, 9, 12)
    assert (searched == generation["genomes"][:, None]).all(-1).any(-1).all()
    assert high_genes(generation["genomes"]).mean() > high_genes(generation["searched"]).mean()
    assert generation["predicted"][:, 0] == pytest.approx(high_genes(generation["genomes"]), abs=10)


@pytest.mark.parametrize(("shift", "retrains"), [(np.nan, False), (2, False), (-50, True)])
def test_the_surrogate_is_retrained_only_when_corrections_show_it_wrong(shift, retrains):
    bpfif = method("iga_bpfif")
    history = evolve(bpfif, high_genes, 5)
    first = bpfif.next(history, rng(), assisted=True)
    history.append(rated(bpfif, first, first["predicted"][:, 0] + shift))
    second = bpfif.next(history, rng(1), assisted=True)
    assert second["surrogate"]["trained"] == retrains
    assert (second["surrogate"]["weights"][0] != first["surrogate"]["weights"][0]).any() == retrains


@pytest.mark.parametrize(
    ("name", "medium", "options", "message"),
    [
        ("iga_t", "stylegan", {}, "genes with bounds"),
        ("iga_bpfif", "biomorph", {}, "layout_weight to 0"),
        ("iga_bpfif", "batik", {"style_weight": 0.25, "tone_weight": 0.25}, "set `reference`"),
    ],
)
def test_a_pairing_that_cannot_work_is_refused(name, medium, options, message):
    with pytest.raises(UserError, match=message):
        method(name, MEDIA[medium](), **options)
