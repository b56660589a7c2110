"""Groups fill as people finish the first visit, and are frozen before anyone starts the second."""

import sqlalchemy as sql

from evostudy.study.file.schema import Groups
from evostudy.study.participant import HOUR
from evostudy.study.store import tables
from evostudy.study.store.log import Log


def _stream(pool: str, group: int) -> str:
    return f"group/{pool}/{group}"


def members(log: Log, pool: str, group: int) -> list[str]:
    people = tables.participants.c
    query = sql.select(people.id).where(people.pool == pool, people.group_number == group).order_by(people.id)
    return list(log.connection.scalars(query))


def is_frozen(log: Log, pool: str, group: int) -> bool:
    return any(event.kind == "frozen" for event in log.events(_stream(pool, group)))


def join(log: Log, pool: str, rule: Groups) -> int:
    """The open group's number, frozen if this newcomer fills it. Needs an exclusive transaction."""
    people = tables.participants.c
    group = (
        log.connection.scalar(sql.select(sql.func.max(people.group_number)).where(people.pool == pool)) or 1
    )
    while is_frozen(log, pool, group):
        group += 1
    if not log.length(_stream(pool, group)):
        log.note(_stream(pool, group), "opened", {})
    if len(members(log, pool, group)) + 1 >= rule.size:
        freeze(log, pool, group)
    return group


def freeze(log: Log, pool: str, group: int) -> None:
    if not is_frozen(log, pool, group):
        log.note(_stream(pool, group), "frozen", {})


def ready_at(log: Log, pool: str, group: int, rule: Groups) -> float:
    """When a member may go on at the latest; the first to do so freezes a group that is still short."""
    events = log.events(_stream(pool, group))
    if pool != "real" or not events or events[-1].kind == "frozen":
        return 0
    return events[0].time + rule.wait_hours * HOUR
