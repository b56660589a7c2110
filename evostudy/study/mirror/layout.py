"""The names in a bucket. No file of the log is ever written twice."""

import time
from collections.abc import Iterable

from evostudy.study.store.log import STUDY, tombstone

STUDY_ARCHIVE = "study.zip"
HEADS = "heads/"
PEOPLE = "people/"
SHARED = "shared/"
NOTICES = "notices/"
"""What any machine may write and every server obeys; under one prefix, so that one call lists it all."""
CLAIMS = NOTICES + "claim/"
WITHDRAWALS = NOTICES + "withdrawn/"
REVEALS = NOTICES + "revealed/"


def under(prefix: str, paths: Iterable[str]) -> list[str]:
    """Oldest first, without the prefix."""
    return sorted(path.removeprefix(prefix) for path in paths if path.startswith(prefix))


def next_server(paths: Iterable[str]) -> str:
    """Sorts after every earlier server's name whatever the clocks say; the clock only settles a tie."""
    count = max((int(claim.partition("-")[0]) for claim in under(CLAIMS, paths)), default=0)
    return f"{count + 1:06}-{time.time_ns():016x}"


def stamp(server: str, save: int) -> str:
    return f"{server}-{save:09}"


def stamp_of(path: str) -> str:
    return path.rpartition("/")[2]


def chunk_path(owner: str, stamp: str) -> str:
    return SHARED + stamp if owner == STUDY else f"{PEOPLE}{owner}/{stamp}"


def withdrawal_path(digest: str, pool: str) -> str:
    return f"{WITHDRAWALS}{pool}/{digest}"


def withdrawals(paths: Iterable[str]) -> dict[str, str]:
    """Each tombstone's pool."""
    return {digest: pool for pool, digest in (name.split("/") for name in under(WITHDRAWALS, paths))}


def of_withdrawn(paths: Iterable[str]) -> set[str]:
    paths = list(paths)
    gone = withdrawals(paths)
    return {PEOPLE + name for name in under(PEOPLE, paths) if tombstone(name.partition("/")[0]) in gone}
