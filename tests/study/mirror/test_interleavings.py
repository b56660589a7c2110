"""Servers that overlap, crash and meet faults at random, checked against a record of what each confirmed."""

import hashlib
import random
import shutil
from contextlib import suppress
from types import SimpleNamespace

import pytest

from evostudy.study import oversight
from evostudy.study.mirror import bucket, writer
from evostudy.study.mirror.bucket import BucketError
from evostudy.study.mirror.restore import restore
from evostudy.study.mirror.writer import Writer
from evostudy.study.store.database import Database
from evostudy.study.store.log import STUDY, tombstone

ROW = {"pool": "real", "number": 1, "sequence": "AB", "target_offset": 0, "step": "", "status": "active"}


class World:
    """Also the bucket: before each call, other servers may act, and any change may land late or never."""

    address = "the bucket"

    def __init__(self, seed, folder):
        self.rng, self.folder = random.Random(seed), folder
        self.files, self.delayed, self.chance = {}, [], 0.15
        self.idle, self.databases, self.depth = [], [], 0
        self.confirmed, self.withdrawn, self.serial = set(), set(), 0
        Database(folder / "empty").close()

    def listing(self, prefix=""):
        found = {}
        # In pages, between which the bucket may change.
        for first, last in (("", "n"), ("n", "p"), ("p", "~")):
            self._meddle()
            found |= {path: file for path, file in self.files.items() if first <= path < last}
        return {path: file for path, file in found.items() if path.startswith(prefix)}

    def write(self, files):
        self._change(dict(files))

    def delete(self, paths):
        self._change(dict.fromkeys(paths))

    def download(self, entries, folder):
        self._meddle()
        paths = [folder / hashlib.sha1(content).hexdigest() for content in entries]
        for path, content in zip(paths, entries, strict=True):
            path.write_bytes(content)
        return paths

    def _change(self, changes):
        self._meddle()
        fails = self.rng.random() < self.chance
        for change in sorted(changes.items()):
            fate = self.rng.choice(["lands", "lands", "late", "lost"]) if fails else "lands"
            if fate == "late":
                self.delayed.append(change)
            elif fate == "lands":
                self._land(*change)
        if fails:
            raise BucketError("a simulated fault")

    def _land(self, path, content):
        self.files.pop(path, None)
        if content:
            self.files[path] = content

    def _meddle(self):
        if self.delayed and self.rng.random() < self.chance:
            self._land(*self.delayed.pop(self.rng.randrange(len(self.delayed))))
        if self.depth < 3 and self.rng.random() < self.chance:
            self.act()

    def empty_database(self):
        folder = shutil.copytree(self.folder / "empty", self.folder / str(len(self.databases)))
        self.databases.append(Database(folder))
        return self.databases[-1]

    def act(self):
        self.depth += 1
        with suppress(BucketError):
            if self.rng.random() < 0.12 or (self.depth == 1 and not self.idle):
                database = self.empty_database()
                server = SimpleNamespace(database=database, writer=Writer(self, database, self.folder))
                self.idle = [*self.idle[-1:], server]
            elif self.idle:
                server = self.idle.pop(self.rng.choice([0, -1, -1]))
                try:
                    self._serve(server)
                finally:
                    self.idle.append(server)
        self.depth -= 1

    def _serve(self, server):
        with server.database.write(exclusive=True) as log:
            people = [row.id for row in log.participants()]
            for _ in range(self.rng.randrange(3)):
                self.serial += 1
                person = self.rng.choice([*people, f"P{self.serial}"])
                if person not in people:
                    times = dict.fromkeys(("enrolled_at", "updated_at", "expires_at"), self.serial)
                    log.add_participant(ROW | times | {"id": person})
                # One transaction over two owners, like a step that fills a group.
                for stream in (person, STUDY):
                    log.note(stream, "step", {"of": tombstone(person)}, action_id=str(self.serial))
        if people and self.rng.random() < 0.1:
            oversight.withdraw(server.database, self.rng.choice(people), "real")
        events = steps_in(server.database)
        try:
            server.writer.save()
        finally:
            lengths = {name: n for own in server.writer.durable.values() for name, n in own.streams.items()}
            if server.writer._head:
                self.confirmed |= {event for event in events if event[1] <= lengths.get(event[0], 0)}
        if self.rng.random() < 0.4:
            server.writer.sweep()
            self.withdrawn |= server.writer.erased


def steps_in(database):
    with database.read() as log:
        streams = [STUDY, *(row.id for row in log.participants())]
        return {
            (stream, event.number, event.action_id, event.data["of"])
            for stream in streams
            for event in log.events(stream)
        }


@pytest.mark.parametrize("seed", range(6))
def test_what_was_confirmed_is_restored_whole_and_the_withdrawn_are_not(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(bucket, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(writer, "MOST_CHUNKS", 3)
    world = World(seed, tmp_path)
    for _ in range(8):
        world.chance = 0.15
        for _ in range(5):
            world.act()
        world.chance = 0
        database = world.empty_database()
        restore(world, database, tmp_path)

        restored = steps_in(database)
        gone = {path.rpartition("/")[2] for path in world.files if "withdrawn" in path}
        assert gone >= world.withdrawn
        assert restored >= {event for event in world.confirmed if event[0] == STUDY or event[3] not in gone}
        assert {event[2] for event in restored if event[0] != STUDY} == {
            event[2] for event in restored if event[0] == STUDY and event[3] not in gone
        }
    assert world.confirmed
    for database in world.databases:
        database.close()
