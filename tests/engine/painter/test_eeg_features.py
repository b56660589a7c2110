import antropy
import numpy as np
import pytest

from evostudy.engine.painter.eeg.features import band_energies, complexity, frame_features, low_pass


def sine(hertz, rate=256, seconds=1):
    return np.sin(2 * np.pi * hertz * np.arange(rate * seconds) / rate)


def logistic_map(count):
    values = [0.1234]
    for _ in range(count - 1):
        values.append(4 * values[-1] * (1 - values[-1]))
    return np.array(values)


@pytest.mark.parametrize(("band", "hertz"), list(enumerate([2, 6, 10, 20])))
def test_a_sine_puts_half_its_squared_amplitude_into_its_band(band, hertz):
    assert band_energies(3 * sine(hertz), 256) == pytest.approx(4.5 * np.eye(4)[band], abs=0.02)


@pytest.mark.parametrize("hertz", [10, 50, 80])
def test_the_filter_has_the_gain_of_a_fifth_order_butterworth_at_50_hz(hertz):
    warped = np.tan(np.pi * hertz / 256) / np.tan(np.pi * 50 / 256)
    settled = low_pass(sine(hertz, seconds=2), 256)[256:]
    assert settled.std() * 2**0.5 == pytest.approx((1 + warped**10) ** -0.5, rel=1e-3)


def test_both_entropies_agree_with_antropy():
    rng = np.random.default_rng(0)
    frames = np.concatenate([rng.normal(size=(5, 256)), rng.normal(size=(5, 256)).cumsum(axis=1) * 1e-6])
    expected = [[antropy.app_entropy(frame), antropy.sample_entropy(frame)] for frame in frames]
    assert complexity(frames)[:, [0, 2]] == pytest.approx(np.array(expected), abs=1e-3)


def test_the_logistic_map_diverges_and_loses_information_at_ln_2_a_step():
    _, lyapunov, kolmogorov = complexity(logistic_map(2000))
    assert lyapunov == pytest.approx(np.log(2), abs=0.03)
    assert kolmogorov == pytest.approx(np.log(2), abs=0.08)


def test_a_sine_does_not_diverge():
    assert complexity(sine(7.3))[1] == pytest.approx(0, abs=0.01)


def test_a_dead_electrode_and_an_offset_leave_the_features_finite_and_unchanged():
    windows = np.random.default_rng(0).normal(size=(1, 3, 640))
    windows[0, 2] = 0
    features = frame_features(windows, 160)
    assert features.shape == (1, 4, 3, 7)
    assert np.isfinite(features).all()
    assert frame_features(windows + 4200, 160) == pytest.approx(features, abs=1e-3)
