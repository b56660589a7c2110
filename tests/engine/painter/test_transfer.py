import numpy as np
import pytest
from scipy import ndimage
from skimage import color, data

from evostudy.common.pictures import decode
from evostudy.engine.painter.examples import WORKS
from evostudy.engine.painter.examples.scenes import flat, landscape
from evostudy.engine.painter.transfer import shift_hue, transfer
from tests.painting import need_network

OIL, SKETCH = (decode((WORKS / style / "1.webp").read_bytes()) for style in ("oil", "sketch"))
DRAWING = flat(landscape(np.random.default_rng(1)), 192, line=4, coloured=False)


def paint(draft, work, side=192, **options):
    need_network()
    return transfer(draft, work, side=side, **options)


def lightness(picture):
    return color.rgb2lab(picture)[..., 0]


def chroma(picture):
    return np.linalg.norm(color.rgb2lab(picture)[..., 1:], axis=-1).mean()


@pytest.mark.parametrize("work", [OIL, SKETCH], ids=["oil", "sketch"])
def test_a_photograph_keeps_its_forms_and_takes_the_colours_of_the_work(work):
    photograph = data.astronaut()[64:448:2, 64:448:2]
    painting = paint(photograph, work)
    forms = [ndimage.gaussian_filter(lightness(each), 2).ravel() for each in (photograph, painting)]
    assert np.corrcoef(forms)[0, 1] > 0.6
    assert chroma(painting) == pytest.approx(chroma(work), rel=0.3)


def test_a_line_drawing_keeps_its_lines_and_its_paper_gets_colour_and_brushwork():
    painting = paint(DRAWING, OIL)
    lines = lightness(DRAWING) < 40
    paper = ~ndimage.binary_dilation(lines, iterations=4)
    assert lightness(painting)[lines].mean() < lightness(painting)[paper].mean() - 15
    assert chroma(painting) > 0.7 * chroma(OIL)
    assert np.median(np.abs(ndimage.laplace(lightness(painting)))[paper]) > 1


def test_a_painting_repeats_from_its_seed_and_keeps_the_shape_of_the_draft():
    first, again, other = (paint(DRAWING[:96], OIL, 64, seed=seed) for seed in (1, 1, 2))
    assert first.shape == (32, 64, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("shade", [0, 128, 255])
def test_blank_drafts_and_works_are_painted_without_a_fault(shade):
    blank = np.full((40, 300, 3), shade, np.uint8)
    assert chroma(paint(blank, OIL, 64)) > 10
    assert np.abs(paint(DRAWING, blank, 64).astype(int) - shade).max() <= 5


def test_a_good_mood_warms_a_bad_one_cools_and_neither_changes_the_lightness():
    grey = np.full((2, 2, 3), 140, np.uint8)
    cold, plain, warm = (color.rgb2lab(shift_hue(grey, valence))[0, 0] for valence in (-1, 0, 1))
    assert cold[2] < -8 and warm[2] > 8
    assert [cold[0], warm[0]] == pytest.approx([plain[0]] * 2, abs=1)
    assert np.array_equal(shift_hue(OIL, 0), OIL)
