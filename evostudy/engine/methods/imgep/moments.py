from typing import Any

import numpy as np
from numba import njit

HU_TERMS = 8
_LEAST_MASS = 1e-4


@njit(cache=True, nogil=True)
def hu_moments(fields: Any) -> Any:
    """[count, 8]: Hu's seven invariants and Flusser's eighth; zeros for a field with next to no mass."""
    terms = np.zeros((len(fields), HU_TERMS))
    for index in range(len(fields)):
        central = _central_moments(fields[index])
        mass = central[0, 0]
        if mass < _LEAST_MASS:
            continue
        second, third = mass**2, mass**2.5
        n20, n11, n02 = central[2, 0] / second, central[1, 1] / second, central[0, 2] / second
        n30, n21 = central[3, 0] / third, central[2, 1] / third
        n12, n03 = central[1, 2] / third, central[0, 3] / third
        a, b, c, d = n30 + n12, n21 + n03, n30 - 3 * n12, 3 * n21 - n03
        terms[index, 0] = n20 + n02
        terms[index, 1] = (n20 - n02) ** 2 + 4 * n11**2
        terms[index, 2] = c**2 + d**2
        terms[index, 3] = a**2 + b**2
        terms[index, 4] = c * a * (a**2 - 3 * b**2) + d * b * (3 * a**2 - b**2)
        terms[index, 5] = (n20 - n02) * (a**2 - b**2) + 4 * n11 * a * b
        terms[index, 6] = d * a * (a**2 - 3 * b**2) - c * b * (3 * a**2 - b**2)
        terms[index, 7] = n11 * (a**2 - b**2) - (n20 - n02) * a * b
    return terms


@njit(cache=True)
def _central_moments(field: Any) -> Any:
    """[p, q] weighs each cell by (y - centre)ᵖ (x - centre)ᵠ."""
    height, width = field.shape
    by_column = np.zeros((4, width))
    for y in range(height):
        for x in range(width):
            by_column[0, x] += field[y, x]
            by_column[1, x] += field[y, x] * np.float64(y)
    mass, centre_y, centre_x = 0.0, 0.0, 0.0
    for x in range(width):
        mass += by_column[0, x]
        centre_y += by_column[1, x]
        centre_x += by_column[0, x] * x
        by_column[1, x] = 0
    central = np.zeros((4, 4))
    if mass == 0:
        return central
    for y in range(height):
        dy = y - centre_y / mass
        for x in range(width):
            by_column[1, x] += field[y, x] * dy
            by_column[2, x] += field[y, x] * (dy * dy)
            by_column[3, x] += field[y, x] * (dy * dy * dy)
    for x in range(width):
        dx, power = x - centre_x / mass, 1.0
        for q in range(4):
            for p in range(4):
                central[p, q] += by_column[p, x] * power
            power *= dx
    return central
