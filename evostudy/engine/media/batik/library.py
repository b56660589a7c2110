"""The motifs of each module: the built-in ones, or an experimenter's own."""

import base64
import io
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageOps

from evostudy.common.errors import UserError
from evostudy.engine.media.batik import cloth
from evostudy.engine.media.batik.cloth import MODULES, Module
from evostudy.engine.media.batik.motifs import (
    bands,
    birds,
    butterflies,
    dragons,
    drums,
    fish,
    flowers,
    geometry,
)
from evostudy.engine.media.batik.motifs.pen import WAX

BUILT_IN_COUNT = 8
MOST_MOTIFS = 32
MOST_BYTES = 5_000_000
MOST_PIXELS = 40_000_000
_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp")

_DRAWINGS: dict[str, Callable[[], dict[str, str]]] = {
    "corner": geometry.corners,
    "butterfly": butterflies.butterflies,
    "dragon": dragons.dragons,
    "bird": birds.birds,
    "drum": drums.drums,
    "collar": bands.collars,
    "flower": flowers.flowers,
    "sprig": flowers.sprigs,
    "fish": fish.fish,
    "charm": geometry.charms,
    "frame": bands.frames,
    "border": bands.borders,
}


@cache
def built_in(module: Module) -> dict[str, str]:
    return _DRAWINGS[module.name]()


def module_named(text: str) -> Module:
    for module in MODULES:
        if text.strip().lower() in (module.letter.lower(), module.name):
            return module
    known = ", ".join(f"{module.letter} or {module.name}" for module in MODULES)
    raise UserError(f"a cloth has no module {text!r}; use one of: {known}")


def read_folder(folder: Path) -> dict[Module, dict[str, str]]:
    """A folder named after a module replaces that module's motifs with its pictures, in order of name."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder; `motifs` names a folder that holds one folder per module")
    found: dict[Module, dict[str, str]] = {}
    for entry in _visible(folder):
        if entry.is_dir():
            module = module_named(entry.name)
            if module in found:
                raise UserError(
                    f"{folder} has two folders for module {module.letter} ({module.name}); keep one"
                )
            found[module] = _read_module(entry, module)
        elif entry.suffix.lower() in _SUFFIXES:
            raise UserError(
                f"{entry} belongs to no module; move it into a folder such as {folder / 'dragon'}"
            )
    if not found:
        raise UserError(f"{folder} holds no motifs; put pictures in a folder such as {folder / 'dragon'}")
    return found


def _visible(folder: Path) -> list[Path]:
    entries = (entry for entry in folder.iterdir() if not entry.name.startswith((".", "__")))
    return sorted(entries, key=lambda entry: entry.name.lower())


def _read_module(folder: Path, module: Module) -> dict[str, str]:
    files = [
        entry for entry in _visible(folder) if entry.suffix.lower() not in (".txt", ".md", ".db", ".ini")
    ]
    if not 1 <= len(files) <= MOST_MOTIFS:
        raise UserError(f"{folder} holds {len(files)} pictures; a module takes 1 to {MOST_MOTIFS}")
    motifs = {file.stem.lower(): _read_motif(file, module) for file in files}
    if len(motifs) < len(files):
        raise UserError(f"two pictures in {folder} have the same name; rename or remove one")
    return motifs


def _read_motif(file: Path, module: Module) -> str:
    """The picture fitted to the module's box, with its figure in wax and its ground left out."""
    width, height = module.box
    box = f'x="{-width / 2}" y="{-height / 2}" width="{width}" height="{height}"'
    picture = f'<image {box} xlink:href="{_data_url(file)}"/>'
    sample = np.asarray(
        cloth.rasterise(cloth.document(picture, f"{-width / 2} {-height / 2} {width} {height}"), 200)
    )
    opaque, lightness = sample[..., 3] > 200, sample[..., :3].mean(-1)
    if not opaque.any():
        raise UserError(
            f"{file} is blank or not valid; in an SVG, embed any pictures and turn text into outlines"
        )
    extent = np.ix_(opaque.any(1), opaque.any(0))
    opaque, lightness = opaque[extent], lightness[extent]
    if opaque.all() and np.ptp(lightness) > 60:
        is_dark = np.median([*lightness[[0, -1]].ravel(), *lightness[:, [0, -1]].ravel()]) > 128
    else:
        is_dark = lightness[opaque].mean() < 128
    colour = " ".join(f"0 0 0 0 {channel / 255:.3f}" for channel in ImageColor.getrgb(WAX))
    opacity = "-.83 -.83 -.83 2.5 -.5" if is_dark else ".83 .83 .83 2.5 -3"
    name = f"{module.name}-wax"
    matrix = f'<feColorMatrix values="{colour} {opacity}"/>'
    waxing = f'<filter id="{name}" color-interpolation-filters="sRGB">{matrix}</filter>'
    return f'{waxing}<g filter="url(#{name})">{picture}</g>'


def _data_url(file: Path) -> str:
    if file.suffix.lower() not in _SUFFIXES or not file.is_file():
        raise UserError(f"{file} cannot be a motif; save it as SVG, PNG, JPEG or WebP")
    if file.stat().st_size > MOST_BYTES:
        raise UserError(f"{file} is larger than {MOST_BYTES // 10**6} MB; save it smaller")
    if file.suffix.lower() == ".svg":
        return f"data:image/svg+xml;base64,{base64.b64encode(file.read_bytes()).decode()}"
    try:
        with Image.open(file) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise UserError(f"{file} has more than {MOST_PIXELS // 10**6} megapixels; save it smaller")
            picture = ImageOps.exif_transpose(opened).convert("LA")
    except (OSError, Image.DecompressionBombError) as error:
        raise UserError(f"{file} is not a readable picture; save it again as PNG") from error
    picture.thumbnail((1200, 1200))
    buffer = io.BytesIO()
    picture.save(buffer, "png", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"
