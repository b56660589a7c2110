import numpy as np
import pytest

from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.media.system import perlin_noise


def plain_gray_scott(genomes, size, steps):
    feed, kill = genomes.astype(float).T[..., None, None]
    v = np.repeat([perlin_noise(size) > 0.7], len(genomes), axis=0).astype(float)
    u = np.ones_like(v)

    def laplacian(grid):
        wide = np.pad(grid, ((0, 0), (1, 1), (1, 1)), "wrap")
        edges = wide[:, :-2, 1:-1] + wide[:, 2:, 1:-1] + wide[:, 1:-1, :-2] + wide[:, 1:-1, 2:]
        corners = wide[:, :-2, :-2] + wide[:, :-2, 2:] + wide[:, 2:, :-2] + wide[:, 2:, 2:]
        return 0.2 * edges + 0.05 * corners - grid

    for _ in range(steps):
        u, v = (
            np.clip(u + 0.5 * laplacian(u) - u * v**2 + feed * (1 - u), 0, 1),
            np.clip(v + 0.25 * laplacian(v) + u * v**2 - (feed + kill) * v, 0, 1),
        )
    return u


def plain_lenia(genome, size, steps):
    gene = dict(zip(Lenia.gene_names, genome.astype(float), strict=True))
    offsets = np.fft.fftfreq(size, 1 / size)
    distance = np.hypot(offsets[:, None], offsets)
    spectra = {}
    for k in "123":
        d = distance / (gene["R"] * gene[f"r{k}"])
        bumps = sum(
            gene[f"b{k}_{i}"] * np.exp(-((d - gene[f"a{k}_{i}"]) ** 2) / (2 * gene[f"w{k}_{i}"] ** 2))
            for i in "123"
        )
        kernel = bumps * np.exp(-np.logaddexp(0, 10 * (d - 1)))
        spectra[k] = np.fft.rfft2(kernel / kernel.sum())
    state = perlin_noise(size).astype(float)
    for _ in range(steps):
        change, spectrum = 0, np.fft.rfft2(state)
        for k in "123":
            seen = np.fft.irfft2(spectra[k] * spectrum, state.shape)
            change += gene[f"h{k}"] * (
                2 * np.exp(-((seen - gene[f"mu{k}"]) ** 2) / (2 * gene[f"sigma{k}"] ** 2)) - 1
            )
        state = np.clip(state + change / gene["T"], 0, 1)
    return state


def after(medium, genomes, steps, **options):
    return medium.simulate(genomes, np.array([steps]), **options)[:, 0]


def worst_cell(first, second):
    return abs(first - second).max(axis=(1, 2))


def corners(medium, count, rng):
    return np.where(rng.random((count, len(medium.lower))) < 0.5, medium.lower, medium.upper)


def test_gray_scott_follows_its_equations_to_the_end_with_and_without_early_exit():
    medium, rng = GrayScott(), np.random.default_rng(0)
    patterned = np.array([[0.037, 0.06], [0.055, 0.062], [0.03, 0.056], [0.09, 0.059]], np.float32)
    genomes = np.concatenate([medium.sample(24, rng), corners(medium, 8, rng), patterned])
    expected = plain_gray_scott(genomes, 32, 1000)
    assert (np.ptp(expected[-4:], axis=(1, 2)) > 0.2).all()
    for early_exit in True, False:
        assert worst_cell(after(medium, genomes, 1000, early_exit=early_exit), expected).max() < 1e-3


@pytest.mark.parametrize("size", [16, 21, 47, 80])
def test_gray_scott_works_on_other_grids(size):
    medium = GrayScott(GrayScott.Options(grid=size))
    genomes = medium.sample(4, np.random.default_rng(size))
    assert worst_cell(after(medium, genomes, 60), plain_gray_scott(genomes, size, 60)).max() < 1e-4


@pytest.mark.parametrize("size", [64, 21, 40])
def test_lenia_follows_its_equations_before_chaos_sets_in(size):
    medium = Lenia(Lenia.Options(grid=size))
    genomes = medium.sample(40, np.random.default_rng(size))
    first, fifth = (np.array([plain_lenia(genome, size, steps) for genome in genomes]) for steps in (1, 5))
    assert worst_cell(after(medium, genomes, 1), first).max() < 1e-4
    assert np.median(worst_cell(after(medium, genomes, 5), fifth)) < 1e-5


def test_whole_lenia_runs_end_as_bright_as_the_equations_say():
    medium = Lenia()
    genomes = medium.sample(24, np.random.default_rng(1))
    expected = np.array([plain_lenia(genome, 64, 100) for genome in genomes])
    for early_exit in True, False:
        errors = abs(after(medium, genomes, 100, early_exit=early_exit) - expected).mean(axis=(1, 2))
        assert np.median(errors) < 1e-4
    np.testing.assert_allclose(
        medium.observe(genomes).mean(axis=(1, 2)), expected.mean(axis=(1, 2)), atol=0.02
    )


@pytest.mark.parametrize(
    ("medium", "count"), [(GrayScott(), 1000), (Lenia(), 150)], ids=["gray_scott", "lenia"]
)
def test_every_state_is_a_number_in_range_and_early_exit_changes_nothing(medium, count):
    rng = np.random.default_rng(2)
    genomes = np.concatenate([medium.sample(count, rng), corners(medium, 100, rng)])
    early, full = medium.observe(genomes), after(medium, genomes, medium.steps, early_exit=False)
    assert ((full >= 0) & (full <= 1)).all()
    assert worst_cell(early, full).max() < 1e-4


@pytest.mark.parametrize(
    "medium",
    [GrayScott(), Lenia(), GrayScott(GrayScott.Options(grid=21)), Lenia(Lenia.Options(grid=21))],
    ids=["gray_scott", "lenia", "gray_scott 21", "lenia 21"],
)
def test_a_pattern_depends_on_its_genome_alone_and_its_growth_ends_in_it(medium):
    genomes = medium.sample(20, np.random.default_rng(3))
    np.testing.assert_array_equal(medium.observe(genomes), medium.observe(genomes[::-1])[::-1])
    frames = medium.growth(genomes[7])
    np.testing.assert_array_equal(frames[-1], medium.render(genomes)[7])
    assert len({frame.tobytes() for frame in frames}) > 3


def test_the_noise_is_one_periodic_field_at_any_resolution():
    noise = perlin_noise(64)
    assert (noise.min(), noise.max()) == (0, 1)
    assert abs(noise[0] - noise[-1]).max() <= abs(np.diff(noise, axis=0)).max()
    np.testing.assert_allclose(noise[::2, ::2], perlin_noise(32), atol=0.02)
