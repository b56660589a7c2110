import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common.pictures import decode
from evostudy.engine.media.biomorph import Biomorph, segments

genotypes = st.tuples(*[st.integers(-9, 9)] * 8, st.integers(2, 9))


def dawkins_lines(genes):
    g1, g2, g3, g4, g5, g6, g7, g8, depth = genes
    dx, dy = (-g2, -g1, 0, g1, g2, g3, 0, -g3), (g6, g5, g4, g5, g6, g7, g8, g7)
    lines, tips = [], [(0, 0, 2)]
    for length in range(depth, 0, -1):
        grown = [(x, y, x + length * dx[d % 8], y + length * dy[d % 8], d) for x, y, d in tips]
        lines += [line[:4] for line in grown]
        tips = [(x, y, d + turn) for _, _, x, y, d in grown for turn in (-1, 1)]
    return lines


def test_the_papers_example_genotypes_are_seven_apart():
    first, second = np.array([[0, 0, 0, 0, 1, 8, 1, 1, 2]]), np.array([[7, 3, 6, 2, 1, 1, 3, 3, 2]])
    assert Biomorph().distance(first, second).tolist() == [[7]]


def test_the_smallest_figure_is_a_trunk_and_two_twigs():
    lines = segments(np.array([3, 0, 0, -1, -2, 0, 0, 0, 2])).reshape(-1, 4).tolist()
    assert sorted(lines) == [[0, -2, -3, -4], [0, -2, 3, -4], [0, 0, 0, -2]]


@given(genotypes)
def test_the_vector_drawing_holds_all_of_dawkins_lines_inside_its_frame(genes):
    svg = ElementTree.fromstring(Biomorph().render_files(np.array([genes]))[0])
    numbers = np.array(re.findall(r"-?\d+", svg.find("{*}path").get("d")), int).reshape(-1, 4)
    drawn = np.concatenate([numbers, numbers * [-1, 1, -1, 1]])
    assert set(map(tuple, drawn.tolist())) == set(dawkins_lines(genes))
    left, top, side, _ = map(float, svg.get("viewBox").split())
    inside = (drawn.reshape(-1, 2) - (left, top)) / side
    assert inside.min() > 0.06 and inside.max() < 0.94


@given(genotypes.filter(lambda genes: np.any(dawkins_lines(genes))))
def test_a_picture_is_symmetric_and_fills_its_frame_one_way(genes):
    picture = Biomorph().render(np.array([genes]))[0].astype(int)
    assert np.abs(picture - picture[:, ::-1]).max() <= 1
    inked = np.argwhere(picture[..., 0] < 200)
    assert 223 <= np.ptp(inked, axis=0).max() <= 226
    assert inked.min() >= 14 and inked.max() <= 241


def test_y_points_down():
    picture = Biomorph().render(np.array([[9, 0, 0, 9, 0, 0, 0, 0, 2]]))[0]
    assert (picture[239, 30:220] < 128).all()
    assert (picture[16, :120] == 255).all()


@pytest.mark.parametrize("depth", [2, 9])
def test_a_figure_that_collapses_to_a_point_is_a_visible_dot(depth):
    picture = Biomorph().render(np.array([[0] * 8 + [depth]]))[0]
    inked = np.argwhere(picture[..., 0] < 128)
    assert len(inked) > 30
    assert inked.mean(axis=0).tolist() == [127.5, 127.5]


@given(genotypes)
def test_the_pixels_show_what_an_svg_renderer_makes_of_the_vector_drawing(genes):
    genomes = np.array([genes])
    vector, pixels = decode(Biomorph().render_files(genomes)[0]), Biomorph().render(genomes)[0]
    assert (vector[pixels < 64] < 200).all()
    assert (vector[pixels == 255] > 128).all()
