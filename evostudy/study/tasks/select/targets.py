"""The pictures that people are asked to approach."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from PIL import Image
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from evostudy.common.pictures import Pixels, encode
from evostudy.common.settings import study_folder
from evostudy.engine.media.base import Medium
from evostudy.study.pictures import File, digest
from evostudy.study.randomness import generator

LARGEST_SIDE = 512


def _is_url(source: str) -> bool:
    return source.startswith(("https://", "http://"))


def _count_or_list(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return int(value) if value.isdecimal() else [value]


def _locate(sources: int | tuple[str, ...], info: ValidationInfo) -> int | tuple[str, ...]:
    if isinstance(sources, int):
        return sources
    paths = [
        source if _is_url(source) else str((study_folder(info) / source).resolve()) for source in sources
    ]
    for path in paths:
        if not _is_url(path) and not Path(path).is_file():
            raise ValueError(f"the target {path} does not exist; paths are relative to the study file")
    return tuple(paths)


Sources = Annotated[
    Annotated[int, Field(ge=0, le=200)] | tuple[str, ...],
    BeforeValidator(
        _count_or_list,
        json_schema_input_type=int | str | list[str],
    ),
    AfterValidator(_locate),
]


@dataclass(frozen=True)
class Target:
    pixels: Pixels
    file: File
    digest: str
    """Of what it was made from, which unlike its rendering is the same on every machine."""


def names(sources: int | tuple[str, ...]) -> list[str]:
    if isinstance(sources, int):
        return [f"generated_{number}" for number in range(1, sources + 1)]
    return [Path(source.partition("?")[0] if _is_url(source) else source).name for source in sources]


def generated(medium: Medium, name: str) -> Target:
    """Drawn as a first population is, so that every method can reach it."""
    pixels = medium.render(medium.sample(1, generator("target", name)))[0]
    return Target(pixels, File.of(encode(pixels, "png")), name)


def load(sources: Any, medium: Medium, fetch: Callable[[str], bytes]) -> list[Target]:
    if isinstance(sources, int):
        return [generated(medium, name) for name in names(sources)]
    return [
        _read(source, fetch(source) if _is_url(source) else Path(source).read_bytes()) for source in sources
    ]


def _read(source: str, content: bytes) -> Target:
    from evostudy.engine.painter.uploads import read_picture

    picture = Image.fromarray(read_picture(source, content))
    picture.thumbnail((LARGEST_SIDE, LARGEST_SIDE))
    pixels = np.asarray(picture)
    return Target(pixels, File.of(encode(pixels)), digest(content))
