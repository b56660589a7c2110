"""The paper's measures of form (equations 3 to 5) and of tone. Each runs from 0 to 1, and 1 is best."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Moments(NamedTuple):
    """What one figure adds to the measures. A picture's moments are the sums over its figures."""

    weights: Floats
    """Area times distance from the axis, for the left, right, top and bottom halves."""
    quadrants: Floats
    """[4, 6]: x, y, height, width, angle and radius, for each quadrant in reading order."""
    mass: Floats
    """The inked area, and its first moments in x and y."""


def moments(figure: Mask) -> Moments:
    """`figure` fills the frame. Where it straddles an axis, each part has its own bounding rectangle."""
    height, width = figure.shape
    ys, xs = np.nonzero(figure)
    # In frames of side 1 about the centre, so that the picture's resolution does not matter.
    x, y = (xs + 0.5) / width - 0.5, (ys + 0.5) / height - 0.5

    def rectangle(part: Mask) -> tuple[float, float, float, float]:
        """The centre's distances from the axes, the height and the width."""
        if not part.any():
            return 0, 0, 0, 0
        left, right, top, bottom = x[part].min(), x[part].max(), y[part].min(), y[part].max()
        return (
            abs(left + right) / 2,
            abs(top + bottom) / 2,
            bottom - top + 1 / height,
            right - left + 1 / width,
        )

    left, top = x < 0, y < 0
    halves = np.array([rectangle(part) for part in (left, ~left, top, ~top)])
    corners = np.array([rectangle(part) for part in (left & top, ~left & top, left & ~top, ~left & ~top)])
    across, down = corners[:, 0], corners[:, 1]
    return Moments(
        weights=halves[:, 2] * halves[:, 3] * halves[range(4), [0, 0, 1, 1]],
        quadrants=np.column_stack([corners, np.arctan2(down, across), np.hypot(across, down)]),
        mass=np.array([len(x), x.sum(), y.sum()]) / figure.size,
    )


def total(figures: list[Moments]) -> Moments:
    return Moments(*(np.sum(parts, axis=0) for parts in zip(*figures, strict=True)))


def _share(part: Floats, whole: Floats) -> Floats:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 1e-9)


def balance(picture: Moments) -> float:
    pairs = picture.weights.reshape(2, 2)
    return float(1 - _share(np.ptp(pairs, axis=1), pairs.max(1)).mean())


def symmetry(picture: Moments) -> float:
    """The vertical, horizontal and diagonal comparisons together set each quadrant against each other one."""
    scaled = _share(picture.quadrants - picture.quadrants.min(0), np.ptp(picture.quadrants, axis=0))
    first, second = np.triu_indices(4, 1)
    return float(1 - np.abs(scaled[first] - scaled[second]).mean())


def centring(picture: Moments) -> float:
    """One less the centroid's offset from the frame's centre, as a share of half the frame."""
    return float(1 - _share(np.abs(picture.mass[1:]), picture.mass[:1] / 2).mean())


def tone(picture: Pixels, reference: Pixels) -> float:
    """Mutual information over mean entropy, averaged over the three colours of equally sized pictures."""

    def entropy(values: NDArray[np.uint8]) -> float:
        counts = np.bincount(values.ravel())
        shares = counts[counts > 0] / values.size
        return -(shares * np.log(shares)).sum()

    # Sixteen bins a channel, so a pair of bins fits one byte.
    ours, theirs = np.moveaxis(picture >> 4, -1, 0), np.moveaxis(reference >> 4, -1, 0)
    apart = np.array([entropy(a) + entropy(b) for a, b in zip(ours, theirs, strict=True)])
    joint = np.array([entropy(a << 4 | b) for a, b in zip(ours, theirs, strict=True)])
    return float(_share(2 * (apart - joint), apart).mean())
