import mahotas
import numpy as np
import pytest
from scipy import ndimage, stats
from scipy.spatial.distance import cdist
from skimage import measure
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler, minmax_scale

from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.methods.imgep.diversity import Basis, constrained_curve, global_curve, most_varied
from evostudy.engine.methods.imgep.haralick import haralick_features
from evostudy.engine.methods.imgep.moments import hu_moments
from evostudy.engine.methods.imgep.neighbours import nearest
from evostudy.engine.methods.imgep.tamura import tamura_features


@pytest.fixture(scope="module", params=["lenia", "gray_scott", "oblong noise"])
def fields(request):
    rng = np.random.default_rng(0)
    if request.param == "oblong noise":
        return rng.random((4, 21, 37), np.float32)
    if request.param == "lenia":
        return Lenia().observe(Lenia().sample(16, rng)).copy()
    return GrayScott().observe(rng.uniform((0.02, 0.05), (0.07, 0.066), (16, 2))).copy()


def test_hu_moments_agree_with_scikit_image(fields):
    for field, terms in zip(fields.astype(float), hu_moments(fields), strict=True):
        if field.sum() < 1e-4:
            assert not terms.any()
        else:
            expected = measure.moments_hu(measure.moments_normalized(measure.moments_central(field)))
            np.testing.assert_allclose(terms[:7], expected, rtol=1e-5, atol=1e-22)


def test_the_eighth_moment_is_flussers_complex_invariant():
    field = np.random.default_rng(1).random((20, 20), np.float32) ** 8
    y, x = np.indices(field.shape)
    z = y + 1j * x
    z, mass = z - np.average(z, weights=field), field.sum(dtype=float)
    c20, c12 = (field * z**2).sum() / mass**2, (field * z * z.conj() ** 2).sum() / mass**2.5
    assert hu_moments(field[None])[0, 7] == pytest.approx((c20 * c12**2).imag / 2, rel=1e-4, abs=0)


def test_haralick_features_agree_with_mahotas(fields):
    levels = np.minimum(fields * 32, 31).astype(np.uint8)
    expected = [mahotas.features.haralick(level, return_mean=True) for level in levels]
    np.testing.assert_allclose(haralick_features(fields), expected, rtol=1e-7, atol=1e-7)


def plain_tamura(field):
    grey = np.floor(field.astype(float) * 255 + 0.5)
    windows = np.array([window for window in (32, 16, 8, 4, 2) if 2 * window <= min(grey.shape)])
    differences = []
    for window in windows:
        means = ndimage.uniform_filter(grey, window, mode="wrap")
        sides = [
            abs(np.roll(means, window // 2, axis) - np.roll(means, -window // 2, axis)) for axis in (0, 1)
        ]
        differences.append(np.maximum(*sides))
    coarseness = windows[np.argmax(differences, axis=0)].mean()
    contrast = grey.std() / 255 / stats.kurtosis(grey, None, fisher=False) ** 0.25 if np.ptp(grey) else 0
    down, across = ndimage.prewitt(grey, 0, mode="wrap"), ndimage.prewitt(grey, 1, mode="wrap")
    angles = np.arctan2(down, across)[(abs(down) + abs(across)) / 2 >= 12]
    if not len(angles):
        return coarseness, contrast, 0
    histogram = np.bincount(np.rint(angles * 16 / np.pi).astype(int) % 16, minlength=16)
    gaps = (np.arange(16) - histogram.argmax() + 8) % 16 - 8
    return coarseness, contrast, max(0, 1 - np.average(gaps**2, weights=histogram) / np.mean(gaps**2))


def test_tamura_features_agree_with_their_statement_in_scipy(fields):
    np.testing.assert_allclose(tamura_features(fields), list(map(plain_tamura, fields)), atol=1e-6)


def test_tamura_features_rank_pictures_as_an_eye_does():
    y, x = np.indices((64, 64))
    rings = np.sin(np.hypot(y - 32, x - 32)) / 2 + 0.5
    pictures = np.array(
        [np.random.default_rng(0).random((64, 64)), x // 16 % 2, x // 16 % 2 * 0.2, rings], np.float32
    )
    fine, coarse, faint, round_ = tamura_features(pictures)
    assert fine[0] < coarse[0]
    assert (coarse[1], faint[1]) == pytest.approx((0.5, 0.1))
    assert coarse[2] == 1 and round_[2] < 0.2


@pytest.mark.parametrize(("points", "count"), [(1, 5), (127, 1), (700, 5)])
def test_neighbours_are_those_of_a_full_sort(points, count):
    rng = np.random.default_rng(points)
    queries, known, weights = rng.random((9, 6)), rng.random((points, 6)), rng.integers(0, 4, (9, 6))
    found, squares = nearest(queries, known, count, weights=weights)
    for row, (query, weight) in enumerate(zip(queries, weights, strict=True)):
        distances = cdist([query], known, "sqeuclidean", w=weight)[0]
        np.testing.assert_array_equal(found[row], distances.argsort()[:count])
        np.testing.assert_allclose(squares[row], np.sort(distances)[:count], rtol=1e-4)


def test_a_basis_is_scikit_learns_standardised_principal_components():
    rng = np.random.default_rng(2)
    features = rng.normal(size=(200, 13)) @ rng.normal(size=(13, 13)) + 5
    expected = minmax_scale(PCA(4).fit_transform(StandardScaler().fit_transform(features)))
    np.testing.assert_allclose(Basis.fit(features).project(features), expected, atol=1e-6)


def test_diversity_counts_occupied_bins():
    rng = np.random.default_rng(3)
    textures, inside = rng.normal(0.9, 0.08, (600, 4)).astype(np.float32), rng.random(600) < 0.5

    def occupied(points, bins):
        return np.count_nonzero(np.histogramdd(points.clip(0, 1), bins, [(0, 1)] * 4)[0])

    for count in 1, 250, 600:
        assert global_curve(textures)[count - 1] == occupied(textures[:count], 21)
        assert constrained_curve(textures, inside)[count - 1] == occupied(
            textures[:count][inside[:count]], 18
        )


def test_the_most_varied_patterns_are_far_apart_and_never_repeat():
    textures = np.array([[0.0], [0.1], [0.0], [0.5], [1.0], [9.0]], np.float32)
    assert most_varied(textures, np.arange(6) < 5, 10).tolist() == [0, 4, 3, 1]
