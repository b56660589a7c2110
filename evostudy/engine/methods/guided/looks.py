"""A rough description of a picture, in which the method looks for what a person's selections share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evostudy.common.pictures import Pixels

Looks = NDArray[np.float64]
"""The last axis holds 36 values of light, 18 of hue and 27 of contrast."""

ASPECTS = (slice(0, 54), slice(54, 81))
"""Colour and texture. Each is scaled by its own spread, so that neither drowns the other."""
_SIDE = 48


def describe(pictures: Pixels) -> Looks:
    """Light in a 6 × 6 grid; hue, and contrast at three scales, in a 3 × 3 grid."""
    small = [
        Image.fromarray(picture).resize((_SIDE, _SIDE), Image.Resampling.BOX).convert("YCbCr")
        for picture in pictures
    ]
    light, blue, red = np.moveaxis(np.array(small), -1, 0) / 255
    variances = [pool(light**2, cells) - pool(light, cells) ** 2 for cells in (24, 12, 6)]
    contrasts = [pool(variance, 3).clip(0) ** 0.25 / 3 for variance in variances]
    grids = [pool(light, 6) / 6, pool(blue, 3) / 2, pool(red, 3) / 2, *contrasts]
    return np.hstack([grid.reshape(len(pictures), -1) for grid in grids])


def pool(squares: NDArray[Any], cells: int) -> NDArray[Any]:
    """The last two axes, averaged down to `cells` × `cells`."""
    side = squares.shape[-1] // cells
    means = np.eye(cells, dtype=squares.dtype).repeat(side, axis=1) / side
    return means @ squares @ means.T
