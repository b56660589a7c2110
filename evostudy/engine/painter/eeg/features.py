"""The paper's features: seven numbers for each channel of each 256-sample frame."""

import numba
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, signal

Floats = NDArray[np.floating]

FRAME = 256
BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30)}
LOW_PASS_HZ = 50
TOLERANCE = 0.2
"""Samples match when they differ by at most this many standard deviations of their frame."""
NEIGHBOUR_GAP = 10
"""Samples that must lie between two points for them to count as separate orbits."""
DIVERGENCE_STEPS = 5


def frame_features(windows: Floats, rate: float) -> Floats:
    """[windows, channels, samples] to [windows, frames, channels, 7]. Frames overlap by half.

    The seven are the log energy of each band, approximate entropy, the largest Lyapunov exponent and
    Kolmogorov entropy.
    """
    frames = sliding_window_view(low_pass(windows, rate), FRAME, axis=-1)[:, :, :: FRAME // 2].swapaxes(1, 2)
    energies = np.log(band_energies(frames, rate) + np.finfo(np.float32).tiny)
    return np.concatenate([energies, complexity(frames)], axis=-1)


def low_pass(signals: Floats, rate: float) -> Floats:
    sections = signal.butter(5, LOW_PASS_HZ, fs=rate, output="sos")
    # Starting from the first sample's level keeps an amplifier's offset from ringing through the frame.
    return signal.sosfilt(sections, signals - signals[..., :1])


def band_energies(frames: Floats, rate: float) -> Floats:
    """[..., samples] to [..., bands], as mean square amplitude."""
    samples = frames.shape[-1]
    window, hertz = signal.get_window("hann", samples), fft.rfftfreq(samples, 1 / rate)
    # SciPy's periodogram gives the same, but loops over the frames in Python.
    power = np.abs(fft.rfft((frames - frames.mean(axis=-1, keepdims=True)) * window)) ** 2
    inside = np.stack([(low <= hertz) & (hertz < high) for low, high in BANDS.values()], axis=1)
    return power @ inside * (2 / samples / (window**2).sum())


def complexity(frames: Floats) -> Floats:
    """[..., samples] to [..., 3]: approximate entropy, and Lyapunov exponent and K2 in nats per sample.

    Libraries take one frame a call, and approximate entropy alone then uses twice a trial's time budget.
    """
    centred = frames - frames.mean(axis=-1, keepdims=True)
    scaled = centred / np.maximum(centred.std(axis=-1, keepdims=True), np.finfo(np.float32).tiny)
    rows = np.ascontiguousarray(scaled.reshape(-1, frames.shape[-1]), np.float32)
    return _complexity(rows).reshape(*frames.shape[:-1], 3)


@numba.njit(cache=True, nogil=True)
def _complexity(frames: Floats) -> Floats:
    result = np.empty((len(frames), 3))
    for index in range(len(frames)):
        # Numba knows that an indexed row is contiguous, and vectorises; of an iterated one it does not.
        frame = frames[index]
        result[index, 0], result[index, 2] = _entropies(frame)
        result[index, 1] = _lyapunov(frame)
    return result


@numba.njit(cache=True, fastmath=True)
def _entropies(x: Floats) -> tuple[float, float]:
    """Pincus's ApEn and Grassberger and Procaccia's K2, from the same matches of two and three samples."""
    n = len(x) - 2
    radius = np.float32(TOLERANCE)
    log_twos = log_threes = 0.0
    all_twos = all_threes = 0
    for i in range(n + 1):
        a, b, c = x[i], x[i + 1], x[min(i + 2, n + 1)]
        twos = threes = np.int32(0)
        for j in range(n):
            apart = max(abs(x[j] - a), abs(x[j + 1] - b))
            twos = np.int32(twos + (apart <= radius))
            threes = np.int32(threes + (max(apart, abs(x[j + 2] - c)) <= radius))
        # The frame's last pair of samples has no third.
        log_twos += np.log((twos + (max(abs(x[n] - a), abs(x[n + 1] - b)) <= radius)) / (n + 1))
        if i < n:
            log_threes += np.log(threes / n)
            all_twos += int(twos) - 1
            all_threes += int(threes) - 1
    return log_twos / (n + 1) - log_threes / n, np.log(max(all_twos, 1) / max(all_threes, 1))


@numba.njit(cache=True, fastmath=True)
def _lyapunov(x: Floats) -> float:
    """Rosenstein's method in three dimensions: the slope of the mean log distance between neighbours."""
    n = len(x) - 2 - DIVERGENCE_STEPS
    squares = np.empty(n, np.float32)
    # Positive floats order as their bits do, and a minimum of integers vectorises.
    bits = squares.view(np.int32)
    logs, counts = np.zeros(DIVERGENCE_STEPS), np.zeros(DIVERGENCE_STEPS)
    for i in range(n):
        a, b, c = x[i], x[i + 1], x[i + 2]
        for j in range(n):
            squares[j] = (x[j] - a) ** 2 + (x[j + 1] - b) ** 2 + (x[j + 2] - c) ** 2
        squares[max(0, i - NEIGHBOUR_GAP) : i + NEIGHBOUR_GAP + 1] = 1e30
        best = np.int64(1) << 62
        for j in range(n):
            best = min(best, np.int64(bits[j]) << 16 | j)
        nearest = best & 0xFFFF
        for step in range(DIVERGENCE_STEPS):
            p, q = i + step, nearest + step
            square = (x[p] - x[q]) ** 2 + (x[p + 1] - x[q + 1]) ** 2 + (x[p + 2] - x[q + 2]) ** 2
            if square > 0:
                logs[step] += 0.5 * np.log(square)
                counts[step] += 1
    steps = np.arange(DIVERGENCE_STEPS) - (DIVERGENCE_STEPS - 1) / 2
    return (steps * logs / np.maximum(counts, 1)).sum() / (steps * steps).sum()
