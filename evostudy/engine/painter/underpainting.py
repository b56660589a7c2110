"""Lays a draft in with a work's tones and colours, before any brushwork.

Pictures here are [height, width, 3] planes of luminance and two colour differences, where white is 1.
"""

from itertools import pairwise

import numpy as np
from scipy import linalg, ndimage

from evostudy.engine.painter.patches import Planes

FROM_RGB = np.array([[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32).T
TO_RGB = np.linalg.inv(FROM_RGB)
BARE_PAPER = 0.65
"""A draft counts as a line drawing when at least this share of it is bare paper."""
PALETTE_SIZE = 7
TONES = 12


def blur(planes: Planes, sigma: float) -> Planes:
    """Nearly Gaussian, at a cost that does not grow with sigma."""
    if sigma < 2:
        return ndimage.gaussian_filter(planes, sigma, truncate=2.5, axes=(0, 1))
    for _ in range(3):
        planes = ndimage.uniform_filter(planes, 2 * round(sigma) + 1, axes=(0, 1))
    return planes


def underpaint(draft: Planes, work: Planes) -> tuple[Planes, Planes]:
    """The underpainting, and [height, width] of how much each pixel belongs to a line, from 0 to 1."""
    unit = max(draft.shape) / 512
    luma, colourfulness = draft[..., 0], np.abs(draft[..., 1:]).max(axis=-1)
    # Dividing by the paper's local brightness evens out the light in a photograph of a drawing.
    paper = blur(ndimage.grey_closing(luma, 2 * round(15 * unit) + 1), 8 * unit)
    darkness = 1 - luma / np.maximum(paper, 0.05)
    if np.mean((darkness < 0.08) & (paper > 0.45) & (colourfulness < 0.08)) < BARE_PAPER:
        steps = blur(draft, 3 * unit) - blur(draft, 1.2 * unit)
        # The dark side of an edge is drawn, since matching tones alone can wash it out.
        edges = np.maximum(steps[..., 0], 0.5 * np.linalg.norm(steps[..., 1:], axis=-1))
        lines = np.clip(edges / (np.quantile(edges, 0.96) + 0.005) - 0.2, 0, 1)
        ground = _recolour(draft, work, unit)
        return ground + 0.7 * lines[..., None] * (_darkest(work) - ground), lines
    strokes = (darkness - 0.08) / max(0.6 * np.quantile(darkness, 0.998), 0.1)
    lines = np.clip(np.maximum.reduce([strokes, (0.45 - paper) * 5, (colourfulness - 0.08) * 10]), 0, 1)
    ground = _colour_in(lines, work, unit)
    # Black becomes the work's darkest colour, and a coloured pen keeps most of its own.
    darkest = _darkest(work)
    pen = darkest + np.clip(colourfulness * 4, 0, 0.8)[..., None] * (draft - darkest)
    return ground + lines[..., None] * (pen - ground), lines


def _darkest(work: Planes) -> Planes:
    return work[work[..., 0] <= np.quantile(work[..., 0], 0.005)].mean(axis=0)


def _recolour(draft: Planes, work: Planes, unit: float) -> Planes:
    """Gives a photograph the work's balance of line and mass, then its tones, then its colours."""
    bands = _bands(draft[..., 0], unit)
    gains = (_bands(work[..., 0], unit).std(axis=(1, 2)) + 1e-4) / (bands.std(axis=(1, 2)) + 1e-3)
    # Leaning towards the light keeps a draft legible in a dark work.
    rank = _equalise(np.tensordot(np.clip(gains / gains[1], 0.1, 1.3), bands, 1)) ** 0.8
    samples = blur(work, unit)[::3, ::3].reshape(-1, 3)
    samples = samples[np.argsort(samples[:, 0])]
    tone = np.interp(rank, np.linspace(0, 1, len(samples)), samples[:, 0])
    # Each tone takes the mean and spread of the colours that the work has at that tone.
    groups = np.array_split(samples[:, 1:], TONES)
    table = np.array([[*group.mean(axis=0), *_spread(group, 1e-7).ravel()] for group in groups])
    at_tone = np.dstack([np.interp(rank * TONES - 0.5, np.arange(TONES), column) for column in table.T])
    colour = blur(draft[..., 1:], 2 * unit)
    colour = (colour - colour.mean(axis=(0, 1))) @ linalg.inv(_spread(colour.reshape(-1, 2), 2e-4))
    colour = at_tone[..., :2] + at_tone[..., 2:4] * colour[..., :1] + at_tone[..., 4:] * colour[..., 1:]
    return np.dstack([tone, colour]).astype(np.float32)


def _spread(colours: Planes, floor: float) -> Planes:
    return linalg.sqrtm(np.cov(colours.T) + floor * np.eye(2)).real


def _bands(luma: Planes, unit: float) -> Planes:
    """Grain, lines, forms and masses, which add up to the picture."""
    levels = [luma, *(blur(luma, sigma * unit) for sigma in (1, 5, 20))]
    return np.stack([*(fine - coarse for fine, coarse in pairwise(levels)), levels[-1]])


def _equalise(luma: Planes) -> Planes:
    counts, edges = np.histogram(luma, 256)
    return np.interp(luma, (edges[1:] + edges[:-1]) / 2, (counts.cumsum() - counts / 2) / luma.size)


def _colour_in(lines: Planes, work: Planes, unit: float) -> Planes:
    """Fills each area that the lines enclose with one of the work's colours."""
    soft = blur(work, 3 * unit)[::8, ::8]
    palette, heights, unused = _palette(soft, darkest=_darkest(work)[0])
    # Thickening the lines closes the gaps that a hand leaves.
    areas, count = ndimage.label(~ndimage.maximum_filter(lines > 0.4, 2 * round(3 * unit) + 1))
    areas = areas[
        tuple(ndimage.distance_transform_edt(areas == 0, return_distances=False, return_indices=True))
    ]
    sizes = np.bincount(areas.ravel(), minlength=count + 1)
    area_heights = np.bincount(areas.ravel(), np.indices(areas.shape)[0].ravel() / len(areas), count + 1)
    fills = np.zeros((count + 1, 3), np.float32)
    for area in np.argsort(-sizes):
        # Common colours go first, each near its own height: a sky's to the top and a field's to the foot.
        choice = np.argmax(unused - 0.4 * np.abs(heights - area_heights[area] / max(sizes[area], 1)))
        fills[area] = palette[choice]
        unused[choice] -= max(sizes[area] / areas.size, 0.1)
    # A flat fill would draw on one corner of a textured work, so it takes on some of the work's highlights.
    light = blur(soft, 1.5) - blur(soft, 10)
    roughness = min(np.median(np.abs(np.diff(work[..., 0]))) / 0.006, 1)
    light *= roughness * np.where(light[..., :1] > 0, 0.7, 0.2)
    rows, columns = (np.arange(size) * len(soft) // size for size in lines.shape)
    return fills[areas] + blur(light[np.ix_(rows, columns)], 4 * unit)


def _palette(work: Planes, *, darkest: float) -> tuple[Planes, Planes, Planes]:
    """Colours light enough for a line to show on, with the mean height and the share of each."""
    from scipy.cluster.vq import kmeans, vq

    is_light = work[..., 0] >= min(darkest + 0.22, float(np.quantile(work[..., 0], 0.7)))
    emphasis = np.array([1, 2, 2], np.float32)
    samples = work[is_light] * emphasis
    ordered = samples[np.argsort(samples[:, 0] + samples[:, 1])]
    palette, _ = kmeans(samples, ordered[(np.linspace(0.05, 0.95, PALETTE_SIZE) * len(samples)).astype(int)])
    members, _ = vq(samples, palette)
    counts = np.bincount(members, minlength=len(palette))
    heights = np.bincount(members, np.nonzero(is_light)[0] / len(work), len(palette)) / np.maximum(counts, 1)
    return palette / emphasis, heights, counts / len(members)
