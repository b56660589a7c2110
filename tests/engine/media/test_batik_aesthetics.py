import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.engine.media.batik import aesthetics


def picture(*rectangles, side=20):
    """Each rectangle is left, top, width and height, in a frame of 20 by 20."""
    masks = np.zeros((len(rectangles), side, side), bool)
    for mask, (left, top, width, height) in zip(masks, np.multiply(rectangles, side // 20), strict=True):
        mask[top : top + height, left : left + width] = True
    return aesthetics.total([aesthetics.moments(mask) for mask in masks])


def measures(moments):
    return aesthetics.balance(moments), aesthetics.symmetry(moments), aesthetics.centring(moments)


def test_four_mirrored_figures_are_perfect():
    assert measures(picture((2, 3, 4, 2), (14, 3, 4, 2), (2, 15, 4, 2), (14, 15, 4, 2))) == pytest.approx(
        (1, 1, 1)
    )


def test_a_central_figure_is_split_between_the_quadrants():
    assert measures(picture((6, 8, 8, 4))) == pytest.approx((1, 1, 1))


def test_one_figure_in_a_corner():
    # All weight is on one side of each axis. Three of the six pairs of quadrants differ fully.
    # The centroid is 6 and 7 from the centre of a frame whose half is 10.
    assert measures(picture((2, 2, 4, 2))) == pytest.approx((0, 0.5, 1 - (0.6 + 0.7) / 2))


def test_two_unequal_figures_on_a_diagonal():
    moments = picture((2, 2, 4, 4), (12, 16, 2, 2))
    # Left 16 × 6 against right 4 × 3; top 16 × 6 against bottom 4 × 7.
    assert aesthetics.balance(moments) == pytest.approx(1 - (84 / 96 + 68 / 96) / 2)
    # A feature scaled to (1, 0, 0, v) sums to 3 + v over the six pairs. x, y, height, width, angle, radius:
    smaller = [3 / 6, 6 / 7, 2 / 4, 2 / 4, 45 / 66.80141, 58**0.5 / 72**0.5]
    assert aesthetics.symmetry(moments) == pytest.approx(1 - (18 + sum(smaller)) / 36)
    # The centroid is at (-96 + 12) / 20 and (-96 + 28) / 20.
    assert aesthetics.centring(moments) == pytest.approx(1 - (0.42 + 0.34) / 2)


def test_a_figure_across_an_axis_weighs_on_both_sides():
    # Left 6 × 4 at 3, right 2 × 4 at 1.
    assert aesthetics.balance(picture((4, 8, 8, 4))) == pytest.approx(1 - (72 - 8) / 72 / 2)


@given(st.lists(st.tuples(*[st.integers(0, 10)] * 2, *[st.integers(1, 10)] * 2), min_size=1, max_size=5))
def test_measures_are_shares_that_ignore_mirroring_and_resolution(rectangles):
    values = measures(picture(*rectangles))
    flipped = [(20 - left - width, top, width, height) for left, top, width, height in rectangles]
    assert all(-1e-9 <= value <= 1 + 1e-9 for value in values)
    assert measures(picture(*flipped, side=40)) == pytest.approx(values, abs=1e-9)


def test_tone_is_the_normalised_mutual_information():
    from sklearn.metrics import normalized_mutual_info_score

    first = np.random.default_rng(0).integers(0, 256, (30, 30, 3), np.uint8)
    second = first // 2 + first[::-1] // 4
    expected = [
        normalized_mutual_info_score(first[..., c].ravel() // 16, second[..., c].ravel() // 16)
        for c in range(3)
    ]
    assert aesthetics.tone(first, second) == pytest.approx(np.mean(expected))
    assert aesthetics.tone(first, first) == pytest.approx(1)
    assert aesthetics.tone(first * 0, first * 0) == 0
