"""Reads pictures that people supply, as cameras, phones and scanners save them."""

import contextlib
import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

from evostudy.common.errors import UserError
from evostudy.common.pictures import Pixels

MAX_BYTES = 25_000_000
MAX_PIXELS = 64_000_000
MIN_SIDE = 32
MAX_ASPECT = 8
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".gif", ".bmp", ".tif", ".tiff"}


def pictures_in(folder: Path) -> list[Path]:
    """At any depth, in order of name, without the hidden files that macOS and editors leave."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read_picture(name: str, content: bytes, *, side: int = 1024) -> Pixels:
    """Upright sRGB pixels on white, at most `side` on the longer side. No metadata survives."""
    from pi_heif import register_heif_opener

    if len(content) > MAX_BYTES:
        raise UserError(f"{name} is over {MAX_BYTES // 10**6} MB; save it smaller, for example as JPEG")
    register_heif_opener()
    too_large = UserError(f"{name} is over {MAX_PIXELS // 10**6} megapixels; save it at a smaller size")
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        _check_shape(name, *picture.size)
        picture.draft(None, (side, side))
        upright = ImageOps.exif_transpose(picture)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Image.UnidentifiedImageError as error:
        raise UserError(f"{name} is not a picture that can be read; use JPEG, PNG, WebP or HEIC") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UserError(f"{name} is cut short or damaged; save it again") from error
    upright = _eight_bit(upright)
    upright.thumbnail((side, side), Image.Resampling.LANCZOS)
    return np.asarray(_srgb_on_white(upright, picture.info.get("icc_profile")))


def _check_shape(name: str, width: int, height: int) -> None:
    if min(width, height) < MIN_SIDE or max(width, height) > MAX_ASPECT * min(width, height):
        raise UserError(
            f"{name} is {width} × {height} pixels; a picture needs {MIN_SIDE} on each side, "
            f"and may be at most {MAX_ASPECT} times as long as it is wide"
        )


def _eight_bit(picture: Image.Image) -> Image.Image:
    # Pillow's own conversion clips 16-bit grey, which turns a scan white.
    if picture.mode.startswith("I"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture if picture.mode in ("L", "CMYK", "RGB") else picture.convert("RGB")


def _srgb_on_white(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    if profile:
        # Viewers ignore a profile that is damaged or does not fit the picture.
        with contextlib.suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            picture = (
                ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode="RGB") or picture
            )
    return picture.convert("RGB")
