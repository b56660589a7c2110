from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from evostudy.common.pictures import Pixels

GRID = 16


def pooled_colour(pictures: Sequence[Pixels] | Pixels) -> NDArray[np.float64]:
    """[count, 768]: the mean colour of each cell of a 16 × 16 grid, from 0 to 1."""
    cells = [Image.fromarray(picture).resize((GRID, GRID), Image.Resampling.BOX) for picture in pictures]
    return np.array(cells).reshape(len(cells), -1) / 255


def colour_distance(pictures: Sequence[Pixels] | Pixels, target: Pixels) -> NDArray[np.float64]:
    """Root mean square difference in pooled colour: 0 for the target itself, 1 for black against white."""
    return np.sqrt(((pooled_colour(pictures) - pooled_colour([target])) ** 2).mean(axis=1))
