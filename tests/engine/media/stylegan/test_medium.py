import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pydantic import ValidationError

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.medium import StyleGan, StyleGanOptions, to_pixels


def medium_of(file, **options):
    return StyleGan(StyleGanOptions(model=str(file), **options))


@pytest.fixture(scope="module")
def builtin():
    return StyleGan()


def test_pixels_are_the_reference_pictures_at_the_studys_truncation(references):
    file, expected = references["ada-pkl"]
    pixels = medium_of(file, truncation=0.7).render(expected["z"].astype(np.float16))
    levels = (expected["image_trunc"].transpose(0, 2, 3, 1) * 127.5 + 127.5).clip(0, 255)
    assert pixels.dtype == np.uint8
    assert np.abs(pixels - levels).max() < 1.5


def test_a_picture_is_identical_in_any_batch(builtin):
    rng = np.random.default_rng(0)
    genomes = builtin.sample(20, rng)
    together = builtin.render(genomes)
    for count in (1, 1, 2, 3, 5, 11, 20):
        chosen = rng.permutation(20)[:count]
        assert_array_equal(builtin.render(genomes[chosen]), together[chosen])
    assert len(np.unique(together, axis=0)) == 20


def test_z_and_its_styles_give_the_same_picture():
    medium = StyleGan(StyleGanOptions(truncation=0.6))
    z = medium.sample(4, np.random.default_rng(0))
    styles = medium.styles(z)
    assert (z.dtype, styles.dtype, styles.shape) == (np.float16, np.float16, (4, 3, medium.generator.w_dim))
    assert_array_equal(medium.render(styles), medium.render(z))


def test_the_spread_whitens_fresh_styles(builtin):
    mean, axes, deviations = builtin.spread
    w = builtin.styles(builtin.sample(6000, np.random.default_rng(1)))[:, 0]
    scores = (w - mean) @ axes[:20].T / deviations[:20]
    assert (np.diff(deviations) <= 0).all()
    assert_allclose(axes @ axes.T, np.eye(len(axes)), atol=1e-9)
    assert_allclose(scores.mean(0), 0, atol=0.1)
    assert_allclose(np.cov(scores.T), np.eye(20), atol=0.2)


def test_one_model_is_loaded_once_and_another_has_another_fingerprint(builtin, references):
    assert StyleGan(StyleGanOptions(truncation=0.5)).generator is builtin.generator
    assert medium_of(references["ada-pkl"].file).fingerprint() != builtin.fingerprint()


def test_the_label_chooses_the_class(references):
    conditional = references["ada-pkl-conditional"]
    styles = medium_of(conditional.file, label=conditional.labels[0]).styles(conditional.expected["z"][:1])
    assert_allclose(styles[0], conditional.expected["w"][0, :3], atol=5e-3)


@pytest.mark.parametrize(
    ("name", "label", "cause"),
    [
        ("ada-pkl-conditional", None, "0 to 4"),
        ("ada-pkl-conditional", 5, "0 to 4"),
        ("ada-pkl", 0, "no classes"),
    ],
)
def test_a_label_that_does_not_fit_stops_the_start(references, name, label, cause):
    with pytest.raises(UserError, match=cause):
        medium_of(references[name].file, label=label).fingerprint()


def test_a_model_file_is_found_beside_the_study_file(tmp_path):
    (tmp_path / "mine.pkl").touch()
    options = StyleGanOptions.model_validate({"model": "mine.pkl"}, context={"folder": tmp_path})
    assert options.model == str((tmp_path / "mine.pkl").resolve())


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("absent.pkl", "there is no model file"),
        (".", "there is no model file"),
        ("x" * 5000, "there is no model file"),
        ("hf://owner/repository/file.pkl", "40-character hash"),
        ("hf://owner/repository@main/file.pkl", "40-character hash"),
        (f"hf://owner/repository@{'a' * 40}/../file.pkl", "not a Hub address"),
        ("https://example.org/file.pkl", "not a Hub address"),
    ],
    ids=lambda text: text[:30],
)
def test_a_model_that_cannot_be_found_fails_validation(model, cause):
    with pytest.raises(ValidationError, match=cause):
        StyleGanOptions(model=model)


def test_checking_a_study_imports_nothing_heavy():
    code = (
        "import sys; from evostudy.engine.media.stylegan.medium import *;"
        f"StyleGan(StyleGanOptions(model='hf://owner/repository@{'a' * 40}/file.pkl'));"
        "print(sorted({'torch', 'numba', 'huggingface_hub'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_grey_is_repeated_and_alpha_dropped():
    assert to_pixels(np.float32([0]).reshape(1, 1, 1, 1)).ravel().tolist() == [128, 128, 128]
    assert to_pixels(np.float32([-2, 1, 0.5, 0]).reshape(1, 4, 1, 1)).ravel().tolist() == [0, 255, 191]
