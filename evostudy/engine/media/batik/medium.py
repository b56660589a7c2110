import base64
import hashlib
import io
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageOps
from pydantic import Field

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels
from evostudy.common.settings import LocalPath, Settings
from evostudy.engine.media.base import BoundedMedium, Genomes
from evostudy.engine.media.batik import aesthetics, cloth, library
from evostudy.engine.media.batik.cloth import MODULES, TILE, Module
from evostudy.engine.media.batik.motifs import pen

TILE_PIXELS = 400
"""Enough for a cloth enlarged to fill a laptop's screen."""
PRINT_PIXELS = 3600
PRINT_DPI = 300

_SHADES = 8
_PALETTE = (
    np.linspace(ImageColor.getrgb(pen.DYE), ImageColor.getrgb(pen.WAX), _SHADES).round().astype(np.uint8)
)
_MAIN_PATTERN = [module.name not in ("corner", "frame", "border") for module in MODULES]

Shades = NDArray[np.uint8]
"""Indices into the palette, from dye to wax."""


class BatikOptions(Settings):
    motifs: LocalPath | None = None
    """A folder with one folder of pictures per module to replace, such as `dragon` or `C`."""
    fixed: dict[str, str | int] = Field(default_factory=dict)
    """Modules that never change, each with its motif's name or number from 1, such as `{drum: sun}`."""
    reference: LocalPath | None = None
    """The picture that a cloth's tone is measured against."""


class Batik(BoundedMedium):
    """A genome picks one motif for each of twelve modules."""

    Options = BatikOptions
    options: BatikOptions
    gene_names = tuple(module.name for module in MODULES)
    is_categorical = True

    def __init__(self, options: BatikOptions | None = None) -> None:
        super().__init__(options)
        self._own = library.read_folder(self.options.motifs) if self.options.motifs else {}
        counts = [len(self._own.get(module, range(library.BUILT_IN_COUNT))) for module in MODULES]
        self.lower, self.upper = np.zeros(len(MODULES), np.int16), np.array(counts, np.int16) - 1
        for name, motif in self.options.fixed.items():
            module = library.module_named(name)
            self.lower[MODULES.index(module)] = self.upper[MODULES.index(module)] = self._find(module, motif)
        self.reference = _read_reference(self.options.reference) if self.options.reference else None

    def motifs(self, module: Module) -> dict[str, str]:
        """SVG by name, in the order of the gene's values."""
        return self._own.get(module) or library.built_in(module)

    def describe(self, genome: Genomes) -> dict[str, str]:
        return {
            module.name: list(self.motifs(module))[gene] for module, gene in zip(MODULES, genome, strict=True)
        }

    def distance(self, first: Genomes, second: Genomes) -> NDArray[np.float64]:
        """How many modules differ."""
        return (first[:, None] != second[None]).sum(-1, dtype=np.float64)

    def render(self, genomes: Genomes) -> Pixels:
        return _PALETTE.take([_unfolded(self._tile(genome)) for genome in genomes], axis=0)

    def render_files(self, genomes: Genomes) -> list[bytes]:
        """SVG that mirrors a small PNG of the tile: far smaller and quicker to paint than the curves."""
        return [_mirrored_tile(self._tile(genome)) for genome in genomes]

    def svg(self, genome: Genomes) -> str:
        """The cloth as curves."""
        return cloth.whole(cloth.rules() + self._marks(genome) + cloth.crackle())

    def print_png(self, genome: Genomes) -> bytes:
        """The cloth twelve inches square."""
        side = PRINT_PIXELS // 2
        return _png(_unfolded(_finished([_shades(self._marks(genome), side)], side)))

    def warm_up(self) -> None:
        _common_layers(PRINT_PIXELS // 2)

    def downloads(self, genome: Genomes) -> dict[str, bytes]:
        """A finished design's files, by the ending of their names."""
        small = _png(_unfolded(self._tile(genome)))
        return {".png": small, "-print.png": self.print_png(genome), ".svg": self.svg(genome).encode()}

    def layout(self, genomes: Genomes) -> NDArray[np.float64]:
        """[count, 3]: balance, symmetry and centring of the tile inside the border."""
        measures = (aesthetics.balance, aesthetics.symmetry, aesthetics.centring)
        totals = (
            aesthetics.total([_moments(*chosen) for chosen in compress(self._chosen(genome), _MAIN_PATTERN)])
            for genome in genomes
        )
        return np.array([[measure(total) for measure in measures] for total in totals])

    def tone(self, genomes: Genomes) -> NDArray[np.float64]:
        if self.reference is None:
            raise UserError(
                "tone is measured against a picture; set `reference`, or set the tone's weight to 0"
            )
        return np.array([aesthetics.tone(each[::4, ::4], self.reference) for each in self.render(genomes)])

    def fingerprint(self) -> str:
        for module, lowest, highest in zip(MODULES, self.lower, self.upper, strict=True):
            for motif in list(self.motifs(module).values())[lowest : highest + 1]:
                _moments(module, motif)
        files = "".join(motif for module in MODULES for motif in self._own.get(module, {}).values())
        return hashlib.sha256(files.encode()).hexdigest() if files else ""

    def _find(self, module: Module, motif: str | int) -> int:
        names = list(self.motifs(module))
        wanted = str(motif).strip().lower()
        for candidates in (names, [str(number + 1) for number in range(len(names))]):
            if wanted in candidates:
                return candidates.index(wanted)
        raise UserError(
            f"there is no {module.name} {motif!r}; use 1 to {len(names)} or one of: {', '.join(names)}"
        )

    def _chosen(self, genome: Genomes) -> list[tuple[Module, str]]:
        return [
            (module, list(self.motifs(module).values())[gene])
            for module, gene in zip(MODULES, genome, strict=True)
        ]

    def _marks(self, genome: Genomes) -> str:
        return "".join(cloth.placed(*each) for each in self._chosen(genome))

    def _tile(self, genome: Genomes) -> Shades:
        return _finished((_layer(*chosen) for chosen in self._chosen(genome)), TILE_PIXELS)


def _read_reference(path: Path) -> Pixels:
    try:
        with Image.open(path) as picture:
            return np.asarray(ImageOps.exif_transpose(picture).convert("RGB").resize((TILE_PIXELS // 2,) * 2))
    except (OSError, Image.DecompressionBombError) as error:
        raise UserError(f"{path} is not a readable picture; save it as PNG or JPEG") from error


def _finished(layers: Iterable[Shades], pixels: int) -> Shades:
    rules, crackle = _common_layers(pixels)
    return np.minimum(reduce(np.maximum, layers, rules), crackle)


def _shades(marks: str, pixels: int = TILE_PIXELS) -> Shades:
    rasterise = cloth.rasterise_apart if pixels > TILE_PIXELS else cloth.rasterise
    tile = rasterise(cloth.document(cloth.ground() + marks, f"{-TILE} {-TILE} {TILE} {TILE}"), pixels)
    nearest = np.abs(np.arange(256)[:, None] - _PALETTE[:, 0]).argmin(1)
    return np.asarray(tile.getchannel("R").point(nearest.tolist()))


def _unfolded(tile: Shades) -> Shades:
    return np.pad(tile, (0, len(tile)), "symmetric")


def _png(shades: Shades) -> bytes:
    picture = Image.fromarray(shades)
    picture.putpalette(_PALETTE.tobytes())
    buffer = io.BytesIO()
    picture.save(buffer, "png", dpi=(PRINT_DPI, PRINT_DPI), compress_level=1)
    return buffer.getvalue()


@cache
def _common_layers(pixels: int) -> tuple[Shades, Shades]:
    return _shades(cloth.rules(), pixels), _shades(cloth.ground(pen.WAX) + cloth.crackle(), pixels)


@lru_cache(len(MODULES) * library.MOST_MOTIFS)
def _layer(module: Module, motif: str) -> Shades:
    return _shades(cloth.placed(module, motif))


@lru_cache(len(MODULES) * library.MOST_MOTIFS)
def _moments(module: Module, motif: str) -> aesthetics.Moments:
    border = round(TILE_PIXELS * (1 - cloth.FIELD / TILE))
    return aesthetics.moments(_layer(module, motif)[border:, border:] >= _SHADES // 2)


def _mirrored_tile(tile: Shades) -> bytes:
    # Two pixels past each axis overlap the next tile and hide the seam.
    side, content = TILE_PIXELS, base64.b64encode(_png(np.pad(tile, (0, 2), "symmetric"))).decode()
    box = f'x="{-side}" y="{-side}" width="{side + 2}" height="{side + 2}"'
    image = f'<image id="tile" {box} xlink:href="data:image/png;base64,{content}"/>'
    return cloth.document(cloth.FOUR_TILES, f"{-side} {-side} {2 * side} {2 * side}", image).encode()
