"""The waiting room. A newcomer is given a seat before they see the consent form, and is never held after.

A seat counts from then on, before any click, so that a burst cannot get in ahead of its own load.
"""

import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import sqlalchemy as sql

from evostudy.study.pictures import digest
from evostudy.study.store import tables
from evostudy.study.store.database import Database
from evostudy.study.store.log import Log
from evostudy.study.traffic import Traffic

RECORD = "door"
"""Among the snapshots, since losing it loses no data."""
SEAT_SECONDS = 300
"""Someone silent for longer is no longer counted, but may still go on."""
SERVER_SECONDS = 30
ASKING_SECONDS = 3
QUEUE_SECONDS = 10
"""How often a page in the waiting room asks, and the silence after which it leaves the queue."""
GLANCE_SECONDS = 1
FILLING_SECONDS = 30
"""Seats are given out over this time at the quickest, or all first screens would be rendered at once."""
FEW = 10
"""Among so few, a queue of clicks is a passing thing and no sign of too many people."""


@dataclass
class Seating:
    """What the servers share. Each entry has the time at which it lapses."""

    servers: dict[str, tuple[int, float]] = field(default_factory=dict)
    passes: dict[str, float] = field(default_factory=dict)
    """Those who were shown the consent form and have not answered it."""

    @classmethod
    def read(cls, log: Log) -> "Seating":
        stored, now = cls(**log.snapshot(RECORD) or {}), time.time()
        return cls(
            {name: entry for name, entry in stored.servers.items() if entry[1] > now},
            {mark: until for mark, until in stored.passes.items() if until > now},
        )


class Door:
    def __init__(self, database: Database, traffic: Traffic, seats: Callable[[], int]) -> None:
        """`seats` are this server's; those of the others on the same database are added."""
        self._database = database
        self._traffic = traffic
        self._seats = seats
        self._name = _processors()
        self._lock = threading.Lock()
        self._queue: dict[str, float] = {}
        """When each person last asked, in order of arrival."""
        self._seating = Seating()
        self._free = 0
        self._glanced_at = 0.0
        self._looked_at = 0.0
        self._allowance = 0.0

    def holds_back(self, token: str) -> bool:
        """Whether someone who is queueing must wait on. Most of a crowd's requests end here, in memory."""
        mark = _mark(token)
        self._glance()
        with self._lock:
            return mark in self._queue and not self._has_turn(mark)

    def admits(self, token: str) -> bool:
        """Takes a seat, or else a place in the queue."""
        mark = _mark(token)
        with self._lock:
            has_turn = self._has_turn(mark)
        if not has_turn:
            # Another server may have seated them since the last glance.
            with self._database.read() as log:
                return mark in Seating.read(log).passes
        with self._database.write(exclusive=True) as log:
            seating = self._look(log)
            is_seated = mark in seating.passes or self._free > 0
            if is_seated and mark not in seating.passes:
                self._free -= 1
                self._allowance -= 1
            if is_seated:
                seating.passes[mark] = time.time() + SEAT_SECONDS
            log.save_snapshot(RECORD, vars(seating))
        if is_seated:
            with self._lock:
                self._queue.pop(mark, None)
        return is_seated

    def _has_turn(self, mark: str) -> bool:
        self._queue[mark] = time.time()
        ahead = zip(self._queue, range(self._free), strict=False)
        return mark in self._seating.passes or any(mark == other for other, _ in ahead)

    def _glance(self) -> None:
        with self._lock:
            now = time.time()
            if now < self._glanced_at + GLANCE_SECONDS:
                return
            self._glanced_at = now
            # Under the lock, so that the rest of a burst goes by what is found.
            with self._database.write(exclusive=True) as log:
                seating = self._look(log)
                log.save_snapshot(RECORD, vars(seating))
            self._queue = {
                mark: asked
                for mark, asked in self._queue.items()
                if asked > now - QUEUE_SECONDS and mark not in seating.passes
            }

    def _look(self, log: Log) -> Seating:
        """Needs an exclusive transaction."""
        now, people, own = time.time(), tables.participants.c, self._seats()
        seating = self._seating = Seating.read(log)
        seating.servers[self._name] = (own, now + SERVER_SECONDS)
        is_present = people.pool == "real", people.status == "active", people.updated_at > now - SEAT_SECONDS
        present = log.connection.scalar(sql.select(sql.func.count()).where(*is_present)) or 0
        empty = sum(seats for seats, _ in seating.servers.values()) - present - len(seating.passes)

        pace = own / FILLING_SECONDS
        earned = self._allowance + max(now - self._looked_at, 0) * pace
        self._allowance, self._looked_at = min(earned, max(pace * ASKING_SECONDS, FEW)), now
        is_strained = present > FEW and self._traffic.is_strained
        self._free = 0 if is_strained else min(empty, int(self._allowance))
        return seating


def take_back_pass(log: Log, token: str) -> None:
    """When a person consents or declines, in that exclusive transaction."""
    seating = Seating.read(log)
    if seating.passes.pop(_mark(token), None):
        log.save_snapshot(RECORD, vars(seating))


def _mark(token: str) -> str:
    return digest(RECORD.encode(), token.encode())


def _processors() -> str:
    """Servers that share a machine's cores and GPU are counted once, and so is one that has restarted."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
    return f"{socket.gethostname()} {cores} {os.environ.get('CUDA_VISIBLE_DEVICES', '')}"
