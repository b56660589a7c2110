import numba
import numpy as np
from numpy.typing import NDArray

from evostudy.common.pictures import Pixels


@numba.njit(cache=True, nogil=True, fastmath=True)
def draw_strokes(picture: Pixels, lines: NDArray[np.float64], width: float) -> None:
    """Inks smooth black lines with round ends, given as [count, start and end, x and y] in pixels."""
    rows, columns, _ = picture.shape
    reach = width / 2 + 0.5
    for line in lines:
        x, y = line[0, 0] - 0.5, line[0, 1] - 0.5
        run, rise = line[1, 0] - line[0, 0], line[1, 1] - line[0, 1]
        per_length = 1 / max(run * run + rise * rise, 1e-12)
        for row in range(max(int(y + min(rise, 0) - reach), 0), min(int(y + max(rise, 0) + reach) + 1, rows)):
            # Only the stretch of the line that passes near this row can darken it.
            enters, leaves = 0.0, run
            if abs(rise) > 1e-9:
                enters = run * min(max((row - reach - y) / rise, 0), 1)
                leaves = run * min(max((row + reach - y) / rise, 0), 1)
            first, last = int(x + min(enters, leaves) - reach), int(x + max(enters, leaves) + reach)
            for column in range(max(first, 0), min(last + 1, columns)):
                along = min(max(((column - x) * run + (row - y) * rise) * per_length, 0), 1)
                gap = np.sqrt((column - x - along * run) ** 2 + (row - y - along * rise) ** 2)
                shade = int(255 * max(gap - reach + 1, 0) + 0.5)
                if shade < picture[row, column, 0]:
                    for channel in range(3):
                        picture[row, column, channel] = shade
