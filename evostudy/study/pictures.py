"""Pictures as a view names them. Their bytes are fetched late, and only if the browser lacks them."""

import base64
import hashlib
from dataclasses import dataclass
from typing import Any

from evostudy.engine.media.base import Genomes, Medium

MEDIA_TYPES = {
    b"RIFF": "image/webp",
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"<": "image/svg+xml",
}


def digest(*parts: bytes) -> str:
    return hashlib.blake2b(b"\0".join(parts), digest_size=12).hexdigest()


@dataclass(frozen=True, eq=False)
class Picture:
    id: str


@dataclass(frozen=True, eq=False)
class Drawn(Picture):
    """A genome, rendered when it is needed."""

    medium: Medium
    genome: Any


@dataclass(frozen=True, eq=False)
class Stored(Picture):
    """A file that an earlier outcome kept for this participant."""


@dataclass(frozen=True, eq=False)
class File(Picture):
    content: bytes

    @classmethod
    def of(cls, content: bytes) -> "File":
        return cls(digest(content), content)


def drawn(medium: Medium, genomes: Genomes) -> list[Drawn]:
    look = f"{type(medium).__qualname__} {medium.options!r} {genomes.dtype}".encode()
    return [Drawn(digest(look, genome.tobytes()), medium, genome) for genome in genomes]


def data_uri(content: bytes) -> str:
    kind = next((kind for start, kind in MEDIA_TYPES.items() if content.startswith(start)), "")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def from_data_uri(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])
