import numpy as np
import pytest

from evostudy.engine.media.stylegan.medium import Spread, StyleGan
from evostudy.engine.methods.breeder import BREEDERS, Choice, draw_parents
from evostudy.engine.methods.guided import survey
from evostudy.engine.methods.guided.comparison import Ratio, verdict
from evostudy.engine.methods.guided.method import MEMORY, SMALLEST_STEP
from evostudy.engine.methods.guided.taste import Taste
from evostudy.engine.methods.guided.trial import Chooser, Controls, edge_layout, run
from evostudy.study.store.codec import pack, unpack

WIDTH = 16


class Tiles(StyleGan):
    """Each gene is one colour of one of 16 tiles, so that no test depends on a model's weights."""

    spread = Spread(np.zeros(WIDTH), np.eye(WIDTH), np.ones(WIDTH))

    def sample(self, count, rng):
        return rng.standard_normal((count, 3, WIDTH)).astype(np.float16)

    def styles(self, genomes):
        return genomes

    def render(self, genomes):
        tiles = 128 + 120 * np.tanh(genomes.astype(float) / 2).reshape(-1, 3, 4, 4).transpose(0, 2, 3, 1)
        return tiles.astype(np.uint8).repeat(4, axis=1).repeat(4, axis=2)


TILES = Tiles()
METHODS = {name: BREEDERS[name](TILES) for name in ("guided", "style_ie", "variations")}


def breed(breeder, brood, seed=0, *, selected=(0, 1), mutation=0.3, **marks):
    choice = Choice(
        selected=selected, mutation=mutation, pictures=lambda: TILES.render(brood.genomes), **marks
    )
    return breeder.next(
        brood.state, brood.genomes, choice, np.random.default_rng(seed), size=len(brood.genomes)
    )


def start(method="guided", size=20):
    breeder = METHODS[method]
    return breeder, breeder.first(size, np.random.default_rng(1))


def mean_curve(method, *stretches):
    curves = []
    for seed in range(5):
        pictures = TILES.render(TILES.sample(len(stretches), np.random.default_rng([7, seed])))
        chooser = Chooser(targets=pictures.repeat(stretches, axis=0), measure="colour", noise=0.3, seed=seed)
        curves.append(run(METHODS[method], Controls(mutation=0.3, foreigners=0), chooser))
    return np.mean(curves, axis=0)


def test_guided_gets_closer_than_style_ie_and_follows_a_change_of_mind():
    guided, style = mean_curve("guided", 10, 10), mean_curve("style_ie", 10, 10)
    assert guided[9] < 0.9 * style[9]
    assert guided[19] < min(0.9 * guided[10], style[19])


def test_the_model_finds_a_taste_for_one_gene_in_pictures_that_it_has_not_seen():
    rng = np.random.default_rng(0)
    places = rng.standard_normal((4, 20, 8))
    weights = (places[..., 0].argsort().argsort() >= 17).astype(float)
    taste = Taste(
        np.zeros((8, 81)),
        places=places,
        looks=places @ rng.standard_normal((8, 81)),
        weights=weights,
        trust=np.ones(4),
    )
    unseen = rng.standard_normal((200, 8))
    assert np.corrcoef(taste.promise(unseen), unseen[:, 0])[0, 1] > 0.7


def test_the_survey_finds_which_gene_reddens_a_corner_and_skips_a_large_model(monkeypatch):
    first_red_cell = 45
    assert survey.Survey.of(TILES, WIDTH).slopes[:, first_red_cell].argmax() == 0
    monkeypatch.setattr(survey, "LARGEST_SIDE", 8)
    assert np.array_equal(survey.Survey.of(TILES, WIDTH).slopes, np.zeros((3 * WIDTH, 81)))
    assert "find" not in breed(BREEDERS["guided"](TILES), start()[1]).origins


def test_the_first_screens_offer_surveyed_pictures_that_suit_the_taste_and_never_one_twice():
    (breeder, brood), finds = start(), []
    for seed in range(5):
        reddest = brood.genomes[:, 0].sum(axis=1).argsort()[-3:].tolist()
        brood = breed(breeder, brood, seed, selected=reddest)
        finds.append(brood.genomes[np.array(brood.origins) == "find"].astype(float))
    assert [len(each) for each in finds] == [6, 6, 6, 0, 0]
    assert len(np.unique(np.concatenate(finds), axis=0)) == 18
    # Over 18 random pictures of the survey, this has a mean of 0 and an SD of 0.047.
    assert np.concatenate(finds)[:, 0].mean() > 3 * 0.047


def test_selecting_a_foreigner_widens_the_step_that_agreement_had_narrowed():
    breeder, brood = start()
    for seed in range(16):
        brood = breed(breeder, brood, seed, foreigners=1)
    assert brood.state["step"] == SMALLEST_STEP
    assert brood.origins[19] == "foreigner"
    assert breed(breeder, brood, selected=[19]).state["step"] > 1.5 * SMALLEST_STEP


def test_the_variation_slider_sets_how_varied_the_pictures_are():
    def spread(mutation):
        brood = breed(*start(), mutation=mutation)
        return brood.genomes[np.array(brood.origins) != "find"].astype(float).std(axis=0).mean()

    assert spread(1) > 1.5 * spread(0)


@pytest.mark.parametrize(("size", "selected"), [(2, [0]), (2, [0, 1]), (5, [4]), (20, range(20))])
def test_any_selection_gives_distinct_finite_genomes_from_a_bounded_plain_state(size, selected):
    breeder, brood = start(size=size)
    for seed in range(MEMORY + 2):
        stored = type(brood)(brood.genomes, [], [], unpack(pack(brood.state)))
        brood = breed(breeder, brood, seed, selected=selected)
        assert np.array_equal(brood.genomes, breed(breeder, stored, seed, selected=selected).genomes)
        assert np.isfinite(brood.genomes).all()
        assert len(np.unique(brood.genomes, axis=0)) == size
        for parents, origin in zip(brood.parents, brood.origins, strict=True):
            assert parents == [] if origin == "find" else parents[0] in selected
    assert len(brood.state["memory"]["looks"]) == MEMORY


def test_a_screen_of_identical_pictures_teaches_nothing_and_breaks_nothing():
    breeder, brood = start()
    brood.genomes[:] = brood.genomes[0]
    assert np.isfinite(breed(breeder, brood).genomes).all()


@pytest.mark.parametrize("method", ["guided", "style_ie", "variations"])
@pytest.mark.parametrize("locked", [[0], [1, 2]])
def test_every_new_picture_takes_its_locked_bands_from_a_selected_one(method, locked):
    breeder, first = start(method)
    brood = breed(breeder, first, selected=[3, 8], locked=locked, foreigners=4, mutation=1)
    donors = first.genomes[[parents[0] for parents in brood.parents]]
    assert {parents[0] for parents in brood.parents} <= {3, 8}
    assert [band for band in range(3) if np.array_equal(brood.genomes[:, band], donors[:, band])] == locked


def test_a_starred_parent_is_drawn_three_times_as_often():
    choice = Choice(selected=[1, 2, 5], starred=[5], mutation=0)
    drawn = draw_parents(choice, 6, (20_000,), np.random.default_rng(0))
    assert np.bincount(drawn) / len(drawn) == pytest.approx([0, 0.2, 0.2, 0, 0, 0.6], abs=0.015)


def test_a_star_draws_guided_children_towards_its_picture():
    breeder, first = start()

    def distance(starred):
        children = breed(breeder, first, selected=[2, 6, 9], starred=starred).genomes.astype(float)
        return np.linalg.norm(children.mean(axis=0) - first.genomes[9])

    assert distance([9]) < 0.8 * distance([])


def test_the_edge_measure_sees_direction_and_is_blind_to_light_and_dark():
    stripes = np.broadcast_to((np.arange(64) // 8 % 2 * 200).astype(np.uint8)[:, None, None], (64, 64, 3))
    level, negative, upright = edge_layout(np.stack([stripes, 200 - stripes, stripes.swapaxes(0, 1)]))
    assert negative == pytest.approx(level, abs=1e-3)
    assert np.abs(upright - level).mean() > 0.1


def test_a_ratio_has_the_paired_t_interval():
    # Differences -1, -2, -3: mean -2, standard error 0.57735, and t(0.975, 2) = 4.30265.
    ratio = Ratio.of(np.array([9.0, 18, 27]), np.array([10.0, 20, 30]))
    assert (ratio.value, ratio.low, ratio.high) == pytest.approx((0.9, 0.775793, 1.024207), abs=1e-5)


def test_the_verdict_sets_guided_against_the_baseline_that_ends_closer():
    scale = np.array([[1.0], [2], [3]])
    row = verdict(
        {
            "deep_ie": scale * np.linspace(20, 15, 20),
            "style_ie": scale * np.linspace(20, 18, 20),
            "guided": scale * np.arange(20.5, 10.5, -1),
        }
    )
    assert row["Draws level at"] == 7
    assert row["Ratio at 10"].startswith("0.767")
