"""The pictures that a person kept, in order, and their descent where the task logs it."""

from dataclasses import dataclass

import sqlalchemy as sql

from evostudy.study.pictures import MEDIA_TYPES
from evostudy.study.store import tables
from evostudy.study.store.log import Event, Log


@dataclass(frozen=True)
class Kept:
    id: str
    parents: tuple[int, ...] = ()
    """Places in the round before."""
    origin: str = ""


def media_type(content: bytes) -> str | None:
    return next((kind for start, kind in MEDIA_TYPES.items() if content.startswith(start)), None)


def picture_ids(log: Log, participant: str) -> set[str]:
    """Those of their files that a browser can show."""
    blob = tables.blobs.c
    query = sql.select(blob.id, sql.func.substr(blob.content, 1, 4)).where(blob.owner == participant)
    return {id for id, start in log.connection.execute(query) if media_type(bytes(start))}


def rounds(events: list[Event], step: str, shown: set[str]) -> list[list[Kept]]:
    """One round for each of the step's actions that kept any of the files in `shown`.

    Descent is known where an outcome logs `parents` and `origins` by grid position, and the next one logs
    `picked`, as pairs of position and id.
    """
    found: list[list[Kept]] = []
    grid: dict[str, list] = {}
    places: dict[int, int] = {}
    for data in (event.data for event in events if event.data["step"] == step):
        outcome = data["outcome"]
        if "picked" in outcome and "parents" in grid:
            kept = [
                Kept(id, tuple(places[p] for p in grid["parents"][at] if p in places), grid["origins"][at])
                for at, id in outcome["picked"]
            ]
            places = {at: place for place, (at, _) in enumerate(outcome["picked"])}
        else:
            kept = [Kept(id) for id in data.get("kept", ()) if id in shown]
        if kept:
            found.append(kept)
        grid = outcome
    return found
