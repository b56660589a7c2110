"""Simulated people in the pool of real participants, and what a bucket holds of them."""

from pathlib import Path

import sqlalchemy as sql

from evostudy.study.file.reading import load_study
from evostudy.study.participant import public_id
from evostudy.study.pilot import Browser, SimulatedParticipant
from evostudy.study.store import tables

STUDY = Path(__file__).with_name("study.yaml")
NAME = "lab/study-data"
ADDRESS = f"hf://buckets/{NAME}"


class Person(SimulatedParticipant):
    def __init__(self, send, index=0, study=None, query=None):
        super().__init__(study or load_study(STUDY), Browser(send, query=query), 1, index)

    @property
    def id(self):
        return public_id(self.browser.token)

    def go(self, steps):
        for _ in range(steps):
            self.step()
        return self

    def finish(self):
        while not self.has_ended:
            self.step()
        return self


def rows(database):
    """Everything in a database but the snapshots, which are a cache."""
    with database.read() as log:
        return {
            table.name: sorted(map(tuple, log.connection.execute(sql.select(table))))
            for table in tables.metadata.sorted_tables
            if table is not tables.snapshots
        }
