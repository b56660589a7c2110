"""Gives a newcomer an arm and a place in the list of targets."""

from collections import Counter

import numpy as np
import sqlalchemy as sql

from evostudy.study.store import tables
from evostudy.study.store.log import Log
from evostudy.study.study import Study


def places(log: Log, pool: str, now: float) -> Counter[tuple[str, int]]:
    """Finished and active people by arm and offset. Idle, excluded and screened-out ones hold no place."""
    people = tables.participants.c
    query = (
        sql.select(people.sequence, people.target_offset, sql.func.count())
        .where(people.pool == pool, people.expires_at > now, ~people.excluded)
        .group_by(people.sequence, people.target_offset)
    )
    return Counter({(sequence, offset): count for sequence, offset, count in log.connection.execute(query)})


def allocate(
    study: Study, held: Counter[tuple[str, int]], rng: np.random.Generator, *, arm: str | None = None
) -> tuple[str, int]:
    """One of the emptiest arms at random, and that arm's least used offset.

    Every arm goes through the offsets in the same order, so targets are independent of the sequence.
    """
    if arm is None:
        sizes = {
            label: sum(n for (held_arm, _), n in held.items() if held_arm == label)
            for label in study.sequences
        }
        emptiest = [label for label, size in sizes.items() if size == min(sizes.values())]
        arm = emptiest[rng.integers(len(emptiest))]
    offsets = max(len(task.target_names) for task in study.tasks) or 1
    return arm, min(range(offsets), key=lambda offset: held[arm, offset])
