"""Fills an empty database from a bucket, wholly or not at all."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evostudy.common.errors import UserError
from evostudy.study.mirror import chunks, layout
from evostudy.study.mirror.bucket import Bucket, BucketError
from evostudy.study.store.database import FORMAT, Database
from evostudy.study.store.log import tombstone

Contents = dict[str, list[str]]
"""The stamps of each owner's chunks, in order."""


@dataclass(frozen=True)
class Restored:
    listing: dict[str, Any]
    contents: Contents


def restore(bucket: Bucket, database: Database, downloads: Path) -> Restored:
    listing = bucket.listing()
    contents = _newest_whole(bucket, listing, downloads)
    paths = _paths(contents)
    files = dict(zip(paths, bucket.download([listing[path] for path in paths], downloads), strict=True))
    with database.write() as log:
        for owner, stamps in contents.items():
            own = (layout.chunk_path(owner, stamp) for stamp in stamps)
            chunks.insert(log, [_read(bucket, path, files[path]) for path in own])
    return Restored(listing, contents)


def _newest_whole(bucket: Bucket, listing: dict[str, Any], downloads: Path) -> Contents:
    gone = layout.withdrawals(listing)
    heads = layout.under(layout.HEADS, listing)
    for stamp in reversed(heads):
        [file] = bucket.download([listing[layout.HEADS + stamp]], downloads)
        head = _read(bucket, layout.HEADS + stamp, file)
        if head["format"] != FORMAT:
            raise UserError(
                f"{bucket.address} holds data of format {head['format']}, and this EvoStudy reads {FORMAT}; "
                "use the version that wrote it"
            )
        contents = {owner: own for owner, own in head["contents"].items() if tombstone(owner) not in gone}
        missing = [path for path in _paths(contents) if path not in listing]
        if not missing:
            return contents
        # A save that landed in part was never called durable. An older chunk was, and must not be lost.
        if stamp == heads[0] or any(layout.stamp_of(path) != stamp for path in missing):
            raise _damaged(bucket, f"{missing[0]} is missing")
    if any(path.startswith((layout.PEOPLE, layout.SHARED)) for path in listing):
        raise _damaged(bucket, f"{layout.HEADS} is missing")
    return {}


def _paths(contents: Contents) -> list[str]:
    return [layout.chunk_path(owner, stamp) for owner, stamps in contents.items() for stamp in stamps]


def _read(bucket: Bucket, path: str, file: Path) -> Any:
    try:
        return chunks.decode(file.read_bytes())
    except zlib.error:
        file.unlink()
        raise _damaged(bucket, f"{path} cannot be read") from None


def _damaged(bucket: Bucket, problem: str) -> BucketError:
    """Worth another try, since a running server may have tidied the bucket while it was being listed."""
    return BucketError(
        f"the study in {bucket.address} cannot be restored: {problem}. Put back what was removed or changed; "
        "the study does not go on with part of its data"
    )
