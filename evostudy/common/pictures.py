import io
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]
"""RGB, as [height, width, 3] or a batch [count, height, width, 3]."""

Format = Literal["webp", "png"]


def encode(pixels: Pixels, file_format: Format = "webp") -> bytes:
    """Small lossy WebP for a screen, or lossless PNG."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, file_format, quality=88, method=0)
    return buffer.getvalue()


def decode(content: bytes, *, svg_width: int = 256) -> Pixels:
    """Any file that a medium sends to a browser."""
    if content.startswith(b"<"):
        import resvg_py

        content = resvg_py.svg_to_bytes(
            svg_string=content.decode(), width=svg_width, background="white", skip_system_fonts=True
        )
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def contact_sheet(pictures: Sequence[Pixels] | Pixels, *, columns: int, gap: int = 2) -> Pixels:
    """Equally sized pictures in rows, on white."""
    height, width, _ = pictures[0].shape
    rows = -(-len(pictures) // columns)
    sheet = np.full((rows * (height + gap) - gap, columns * (width + gap) - gap, 3), 255, np.uint8)
    for index, picture in enumerate(pictures):
        top, left = index // columns * (height + gap), index % columns * (width + gap)
        sheet[top : top + height, left : left + width] = picture
    return sheet
