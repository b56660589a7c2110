"""What detectors leave free, found exactly by cutting the space into boxes.

A box is [2, genes]: where it starts, and where it ends (exclusive). The whole number v spans [v, v + 1).
"""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from evostudy.engine.methods.immune.cover import EDGE

Boxes = NDArray[np.float64]

MAX_LISTED = 50_000
FINEST_CUT = 1 / 64
"""In radii. No number of cuts settles the slanted face of a summed detector on continuous genes."""


@dataclass(frozen=True)
class FreeSpace:
    share: float
    """Of the whole space. A lower bound unless `settled`."""
    boxes: Boxes
    """The first `MAX_LISTED` disjoint free boxes."""
    settled: bool
    """Whether the search reached every part of the space."""


def free_space(
    whole: Boxes, detectors: Boxes, *, cap: float, step: int, work: int, first_only: bool = False
) -> FreeSpace:
    """`step` is 1 for whole-number genes, else 0. `cap` is 0 for box detectors. Otherwise a detector is the
    diamond inside its box, and a gene's difference counts up to `cap`.

    `work` limits the comparisons of a box with a detector.
    """
    return FreeSpace(*_subtract(whole, np.ascontiguousarray(detectors), cap, step, work, first_only))


def find_gaps(whole: Boxes, detectors: Boxes, *, work: int, first_only: bool) -> tuple[Boxes, bool]:
    """Small free boxes among box detectors, and whether the search was complete; a quicker `free_space`.

    A stretch of a gene can be skipped when a neighbouring stretch lies in only some of the same detectors,
    since a free point stays free when moved there. That leaves 7 of a Biomorph gene's 19 values.
    """
    coarse, size, stretches = np.empty_like(detectors), np.zeros_like(whole), []
    for gene, bounds in enumerate(whole.T):
        starts, ends = (np.unique(side) for side in np.clip(detectors[:, :, gene], *bounds).T)
        edges = np.unique(np.concatenate([starts, ends, bounds]))
        kept = np.isin(edges[:-1], np.append(ends, bounds)) & np.isin(edges[1:], np.append(starts, bounds))
        stretches.append(np.stack([edges[:-1][kept], edges[1:][kept]], axis=1))
        coarse[:, :, gene] = np.searchsorted(stretches[gene][:, 0], detectors[:, :, gene])
        size[1, gene] = kept.sum()
    free = free_space(size, coarse, cap=0.0, step=1, work=work, first_only=first_only)
    cells = free.boxes[:, 0].astype(int).T
    return np.stack(
        [stretch[cell] for stretch, cell in zip(stretches, cells, strict=True)], axis=2
    ), free.settled


@numba.njit(cache=True, nogil=True)
def _subtract(
    whole: Boxes, detectors: Boxes, cap: float, step: int, work: int, first_only: bool
) -> tuple[float, Boxes, bool]:
    genes, summed = whole.shape[1], cap > 0
    listed = np.empty((1 if first_only else MAX_LISTED, 2, genes))
    found, free_share, settled = 0, 0.0, True
    # Depth first. Each waiting box points at the stretch of `nearby` that lists its parent's detectors.
    waiting = np.empty((256 * genes, 2, genes))
    stretch = np.empty((len(waiting), 2), np.int64)
    nearby = np.empty(64 * len(detectors) + 1024, np.int32)
    nearby[: len(detectors)] = np.arange(len(detectors))
    waiting[0] = whole
    stretch[0] = 0, len(detectors)
    box, top = np.empty((2, genes)), 1
    while top and not (first_only and found):
        top -= 1
        _copy(waiting[top], box)
        first, last = stretch[top]
        # A diamond takes about four times as long to compare as a box.
        work -= (last - first + genes) * (4 if summed else 1)
        if work < 0 or top + 2 * genes > len(waiting) or 2 * last - first > len(nearby):
            return free_share, listed[:found].copy(), False
        end, best, largest = last, 0, 0.0
        for index in nearby[first:last]:
            overlap = (
                _diamond_overlap(box, detectors[index], step, cap)
                if summed
                else _overlap(box, detectors[index])
            )
            nearby[end] = index
            end += overlap > 0
            if overlap > largest:
                best, largest = index, overlap
                if overlap == np.inf:
                    break
        if largest == np.inf:
            continue
        if end == last:
            free_share += np.prod((box[1] - box[0]) / (whole[1] - whole[0]))
            if found < len(listed):
                _copy(box, listed[found])
                found += 1
            continue
        if summed:
            pieces = _halve(box, detectors[best], step, waiting[top:])
            settled &= pieces > 0
        else:
            pieces = _cut_out(box, detectors[best], waiting[top:])
        for _ in range(pieces):
            stretch[top] = last, end
            top += 1
    return free_share, listed[:found].copy(), settled and not top


@numba.njit(cache=True, nogil=True, inline="always")
def _copy(source: Boxes, target: Boxes) -> None:
    for gene in range(source.shape[1]):
        target[0, gene], target[1, gene] = source[0, gene], source[1, gene]


@numba.njit(cache=True, nogil=True, inline="always")
def _overlap(box: Boxes, detector: Boxes) -> float:
    """The volume that the two share; infinite when the detector holds the whole box."""
    volume, holds = 1.0, True
    for gene in range(box.shape[1]):
        volume *= max(min(box[1, gene], detector[1, gene]) - max(box[0, gene], detector[0, gene]), 0.0)
        holds &= (detector[0, gene] <= box[0, gene]) & (box[1, gene] <= detector[1, gene])
    return np.inf if holds else volume


@numba.njit(cache=True, nogil=True, inline="always")
def _diamond_overlap(box: Boxes, detector: Boxes, step: int, cap: float) -> float:
    """0 when the two are apart, infinite when the diamond holds the whole box, and 1 in between."""
    nearest = farthest = 0.0
    for gene in range(box.shape[1]):
        radius = (detector[1, gene] - detector[0, gene]) / 2
        below = detector[0, gene] + radius - box[0, gene]
        above = box[1, gene] - step - detector[0, gene] - radius
        nearest += min(max(-below, -above, 0.0), cap) / radius
        farthest += min(max(below, above), cap) / radius
    return np.inf if farthest <= EDGE else 1.0 * (nearest <= EDGE)


@numba.njit(cache=True, nogil=True, inline="always")
def _cut_out(box: Boxes, detector: Boxes, pieces: Boxes) -> int:
    """Writes the disjoint parts of the box that lie outside the detector, and counts them."""
    count = 0
    for gene in range(box.shape[1]):
        for side in range(2):
            edge = detector[side, gene]
            if box[0, gene] < edge < box[1, gene]:
                _copy(box, pieces[count])
                pieces[count, 1 - side, gene] = box[side, gene] = edge
                count += 1
    return count


@numba.njit(cache=True, nogil=True)
def _halve(box: Boxes, detector: Boxes, step: int, pieces: Boxes) -> int:
    """Writes the halves of the box across its longest side, unless it is too small, and counts them."""
    lengths = 2 * (box[1] - box[0] - step) / (detector[1] - detector[0])
    gene = np.argmax(lengths)
    if not step and lengths[gene] < FINEST_CUT:
        return 0
    middle = (box[0, gene] + box[1, gene]) / 2
    _copy(box, pieces[0])
    _copy(box, pieces[1])
    pieces[0, 1, gene] = pieces[1, 0, gene] = np.floor(middle) if step else middle
    return 2
