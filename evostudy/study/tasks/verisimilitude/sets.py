"""Deals two folders into test sets, and makes their pictures alike in all but content."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from evostudy.common.errors import UserError
from evostudy.engine.painter.uploads import pictures_in, read_picture
from evostudy.study.randomness import generator

MAX_SETS = 200
NO_ARTIST = "(no folder)"


@dataclass(frozen=True)
class TestSet:
    artist: str
    works: tuple[Path, ...]
    """The machine's comes first."""
    names: tuple[str, ...]
    """Their paths within their folders."""


def deal_sets(human: Path, machine: Path, *, size: int, per_artist: int | None) -> list[TestSet]:
    """One set for each machine work. No human work is used twice, since a judge would know it again."""
    by_hand, by_machine = _by_artist(human), _by_artist(machine)
    if human == machine or human in machine.parents or machine in human.parents:
        raise UserError("`human` and `machine` must be separate folders, neither inside the other")
    sets = []
    for key, (artist, imitations) in by_machine.items():
        imitations = _shuffled(imitations, key)[:per_artist]
        originals = _shuffled(by_hand.get(key, ("", []))[1], key)
        if len(originals) < len(imitations) * (size - 1):
            raise UserError(
                f"the {len(imitations)} machine works of {artist} need {len(imitations) * (size - 1)} "
                f"human works in a folder of the same name, and there are {len(originals)}; add works, "
                "or lower `set_size` or `sets_per_artist`"
            )
        for index, imitation in enumerate(imitations):
            others = originals[index * (size - 1) :][: size - 1]
            paths = [imitation.relative_to(machine), *(other.relative_to(human) for other in others)]
            sets.append(TestSet(artist, (imitation, *others), tuple(path.as_posix() for path in paths)))
    if len(sets) > MAX_SETS:
        raise UserError(
            f"{len(sets)} sets are more than a judge can take ({MAX_SETS}); lower `sets_per_artist`"
        )
    return sets


def _by_artist(folder: Path) -> dict[str, tuple[str, list[Path]]]:
    works: dict[str, list[Path]] = defaultdict(list)
    for path in pictures_in(folder):
        first, *rest = path.relative_to(folder).parts
        works[first if rest else NO_ARTIST].append(path)
    if not works:
        raise UserError(f"{folder} is not a folder with pictures in it")
    return {artist.casefold(): (artist, paths) for artist, paths in works.items()}


def _shuffled(paths: list[Path], artist: str) -> list[Path]:
    return [paths[index] for index in generator("sets", artist).permutation(len(paths))]


def disguise(works: Sequence[Path], largest: int) -> list[bytes]:
    """Square JPEG files of one size in pixels and in bytes, without metadata.

    All are reduced to the smallest of them, because enlarging one would leave it the only blurred picture.
    """
    pictures = [
        Image.fromarray(read_picture(str(path), path.read_bytes(), side=4 * largest)) for path in works
    ]
    side = min(largest, *(min(picture.size) for picture in pictures))
    files = []
    for picture in pictures:
        buffer = io.BytesIO()
        ImageOps.fit(picture, (side, side), Image.Resampling.LANCZOS).save(buffer, "JPEG", quality=88)
        files.append(buffer.getvalue())
    # Decoders ignore what follows the end of a JPEG.
    return [file.ljust(max(map(len, files)), b"\0") for file in files]
