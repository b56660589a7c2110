"""The user's pictures, decoded once and kept in memory at the size of the generator."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels
from evostudy.engine.painter.uploads import MAX_ASPECT, MAX_BYTES, read_picture

MIN_PICTURES = 4
MAX_MEMORY = 8 * 10**9
_KEPT_ASPECT = 1.5
"""The ends of a longer picture are cut off."""


@dataclass(frozen=True)
class Dataset:
    pictures: list[Pixels]
    """Each has the generator's size on its shorter side."""
    skipped: list[str]
    """A sentence for each file that was left out."""

    def digest(self) -> str:
        digest = hashlib.sha256()
        for picture in self.pictures:
            digest.update(picture.data)
        return digest.hexdigest()

    @property
    def pixels(self) -> int:
        return min(self.pictures[0].shape[:2])

    def squares(self, indices: list[int], rng: np.random.Generator) -> Tensor:
        """[count, 3, pixels, pixels] in [0, 1]: a random square of each, most often from its middle."""
        side, squares = self.pixels, []
        for picture in (self.pictures[index] for index in indices):
            top, left = (round((length - side) * rng.triangular(0, 0.5, 1)) for length in picture.shape[:2])
            squares.append(picture[top : top + side, left : left + side])
        return torch.from_numpy(np.stack(squares)).permute(0, 3, 1, 2) / 255


def read_dataset(source: Path, pixels: int, *, ignore: Path) -> Dataset:
    """Every picture in a folder or zip file, at any depth, in order of name.

    `ignore` is the run's own folder, whose sample sheets may lie among the pictures.
    """
    pictures, skipped, size = [], [], 0
    for name, read in _files(source, ignore.resolve()):
        try:
            pictures.append(_resize(read_picture(name, read(), side=pixels * MAX_ASPECT), pixels))
        except UserError as error:
            skipped.append(str(error))
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            skipped.append(f"{name} cannot be opened: {error}")
        else:
            size += pictures[-1].nbytes
        if size > MAX_MEMORY:
            raise UserError(
                f"at {pixels} px the pictures in {source} need over {MAX_MEMORY // 10**9} GB of memory; "
                f"use at most {len(pictures) - 1} of them"
            )
    if len(pictures) < MIN_PICTURES:
        example = f" ({len(skipped)} left out; for one, {skipped[0]})" if skipped else ""
        raise UserError(f"training needs {MIN_PICTURES} pictures, and {source} has {len(pictures)}{example}")
    return Dataset(pictures, skipped)


def _files(source: Path, ignore: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if source.is_dir():
        root: Path | zipfile.ZipFile = source
        if ignore == source.resolve():
            raise UserError(f"the run needs a folder of its own; give an --out other than {source}")
        paths = (
            path for path in source.rglob("*") if path.is_file() and ignore not in path.resolve().parents
        )
        names = [path.relative_to(source).as_posix() for path in paths]
    elif zipfile.is_zipfile(source):
        root = zipfile.ZipFile(source)
        names = [entry.filename for entry in root.infolist() if not entry.is_dir()]
    else:
        raise UserError(f"{source} is not a folder or a complete zip file; name one that holds your pictures")
    for name in sorted(names):
        if not any(part.startswith(".") for part in PurePosixPath(name).parts):
            yield name, partial(_read, root, name)


def _read(root: Path | zipfile.ZipFile, name: str) -> bytes:
    # One byte past the limit is enough to have the file refused, however far it would unpack.
    with (root / name).open("rb") if isinstance(root, Path) else root.open(name) as file:
        return file.read(MAX_BYTES + 1)


def _resize(picture: Pixels, pixels: int) -> Pixels:
    image = Image.fromarray(picture)
    width, height = (round(pixels * min(length / min(image.size), _KEPT_ASPECT)) for length in image.size)
    return np.asarray(ImageOps.fit(image, (width, height), Image.Resampling.LANCZOS))
