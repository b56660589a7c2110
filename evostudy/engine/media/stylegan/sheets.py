"""Looking at a model: latents from files, batches of pictures, and style mixing."""

import math
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels, contact_sheet
from evostudy.engine.media.stylegan.generator import Generator
from evostudy.engine.media.stylegan.medium import BANDS, to_pixels

MAX_PICTURES = 8192
MAX_TOTAL_PIXELS = 2**27
_PIXELS_PER_STEP = 2**19


def check_count(generator: Generator, count: int) -> None:
    most = min(MAX_PICTURES, MAX_TOTAL_PIXELS // generator.pixels**2)
    if count > most:
        raise UserError(f"that is {count} pictures, and one file holds at most {most} of this size")


def read_z(path: Path, generator: Generator) -> Tensor:
    return _read_latents(path, generator, [(generator.z_dim,)])


def read_w(path: Path, generator: Generator) -> Tensor:
    """[count, rows, w_dim], from a file with a w for each picture, each row or each band."""
    width = generator.w_dim
    w = _read_latents(path, generator, [(generator.rows, width), (len(BANDS), width), (width,)])
    return (
        w[:, generator.band_of_row]
        if w.ndim == 3 and w.shape[1] != generator.rows
        else generator.truncate(w, 1)
    )


def _read_latents(path: Path, generator: Generator, shapes: list[tuple[int, ...]]) -> Tensor:
    try:
        values = np.atleast_2d(np.lib.format.open_memmap(path, "r"))
    except ValueError as error:
        raise UserError(f"{path} is not a whole .npy file of numbers; write it with numpy.save") from error
    if values.shape[1:] not in shapes or not len(values):
        wanted = " or ".join(f"[count, {', '.join(map(str, shape))}]" for shape in shapes)
        raise UserError(f"{path} has the shape {list(values.shape)}; this model needs {wanted}")
    check_count(generator, len(values))
    if values.dtype.kind not in "fiu" or not (np.abs(values) < np.float32(1e9)).all():
        raise UserError(f"{path} must hold finite real numbers, below a billion")
    return torch.from_numpy(np.array(values, np.float32))


def paint(generator: Generator, w: Tensor, advance: Callable[[int], None]) -> NDArray[np.float32]:
    """As `Generator.synthesize`, telling `advance` each time how many more pictures are done."""
    pictures = np.empty((len(w), generator.colours, generator.pixels, generator.pixels), np.float32)
    step = max(1, _PIXELS_PER_STEP // generator.pixels**2)
    for start in range(0, len(w), step):
        part = w[start : start + step]
        pictures[start : start + step] = generator.synthesize(part).numpy()
        advance(len(part))
    return pictures


def mixing_table(generator: Generator, w: Tensor, bands: Collection[str]) -> tuple[Tensor, int]:
    """The cells of a table in reading order, without its corner, and its number of columns.

    The first half of `w` heads the rows and the rest the columns. A cell takes `bands` from its column's
    head, and all else from its row's.
    """
    if len(w) < 2:
        raise UserError("mixing styles needs at least 2 pictures")
    bases, donors = w[: len(w) // 2], w[len(w) // 2 :]
    check_count(generator, len(w) + len(bases) * len(donors))
    is_donated = torch.tensor([BANDS[band] in bands for band in generator.band_of_row])[:, None]
    rows = [torch.cat([base[None], torch.where(is_donated, donors, base)]) for base in bases]
    return torch.cat([donors, *rows]), len(donors) + 1


def sheet(pictures: NDArray[np.float32], table_columns: int | None = None) -> Pixels:
    """A square sheet, or a mixing table with its empty corner."""
    cells = [to_pixels(picture[None])[0] for picture in pictures]
    if table_columns:
        return contact_sheet([np.full_like(cells[0], 255), *cells], columns=table_columns)
    return contact_sheet(cells, columns=math.ceil(math.sqrt(len(cells))))
