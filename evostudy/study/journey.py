"""Takes an enrolled participant one step further: propose, render, then commit."""

import time
from collections.abc import Sequence
from dataclasses import replace

from evostudy.study import groups, moves, views
from evostudy.study.entrance import event_of
from evostudy.study.file.recruiters import Query
from evostudy.study.file.schema import Groups
from evostudy.study.keys import Keys
from evostudy.study.participant import Participant, fold, load
from evostudy.study.pictures import Drawn, File, Picture, Stored
from evostudy.study.protocol import SentStep
from evostudy.study.renderer import Renderer
from evostudy.study.store.codec import pack, unpack
from evostudy.study.store.database import Database
from evostudy.study.store.log import Event, Log
from evostudy.study.study import Study
from evostudy.study.tasks.base import Data, Outcome, Refused
from evostudy.study.turn import Turn

MOST_EVENTS = 20_000


class Overtaken(Exception):
    """Another request moved the participant on first, or withdrew them."""


class Journey:
    """One request's hold on one participant."""

    def __init__(
        self, study: Study, database: Database, renderer: Renderer, keys: Keys, seed: str, person: Participant
    ) -> None:
        self._study = study
        self._database = database
        self._renderer = renderer
        self._keys = keys
        self._seed = seed
        self.person = person
        self._events: list[Event] = []
        self._kept: dict[str, bytes] = {}
        """These two are not yet committed."""

    def imagine(self, sent: SentStep) -> Outcome:
        """Moves `person` on in memory alone."""
        person = self.person
        if person.number >= MOST_EVENTS:
            raise Refused("not_allowed")
        if person.status == "waiting" and self._ready_at() > time.time():
            raise Refused("too_early")
        action, outcome = moves.decide(self._study, person, sent.action, self._turn)
        data = {"step": person.step, "action": action.model_dump(mode="json"), "outcome": outcome.data}
        event = event_of(sent, person.number + 1, action.type, data)
        # Folding what a later reader will read keeps the snapshot equal to a replay.
        fold(self._study, person, _as_stored(event))
        self._events.append(event)
        return outcome

    def take(self, sent: SentStep) -> None:
        """Needs a `commit`, which a burst of steps can share."""
        was_waiting = self.person.status == "waiting"
        keep = self.imagine(sent).keep
        kept = dict(zip((picture.id for picture in keep), self.files(keep), strict=True))
        self._events[-1].data["kept"] = list(kept)
        self._kept |= kept
        if (rule := self._study.file.groups) and (was_waiting or self.person.status == "waiting"):
            with self._database.write(exclusive=True) as log:
                self._settle_group(log, rule, was_waiting)
                if not self._write(log):
                    raise Overtaken

    def commit(self) -> None:
        if self._events and not self._database.write_with_others(self._write):
            raise Overtaken

    def _settle_group(self, log: Log, rule: Groups, was_waiting: bool) -> None:
        person = self.person
        if person.status == "waiting" and person.group is None:
            person.group = self._events[-1].data["group"] = groups.join(log, person.pool, rule)
        elif was_waiting and person.group:
            groups.freeze(log, person.pool, person.group)

    def _write(self, log: Log) -> bool:
        person = self.person
        if not log.advance(person.row(self._study), expected_number=self._events[0].number - 1):
            return False
        log.append(person.id, self._events)
        log.keep(person.id, self._kept)
        log.save_snapshot(person.id, vars(person))
        self._events, self._kept = [], {}
        return True

    def view(self, query: Query | None = None) -> Data:
        study, person = self._study, self.person
        step = person.current(study)
        match step.kind:
            case "task":
                own = views.task(study, person, step, self._turn())
            case "instructions":
                own = views.instructions(step)
            case "questions":
                own = views.questions(study, person, step)
            case "gap":
                opens_at = self._ready_at()
                own = {"opens_at": opens_at, "is_open": opens_at <= time.time()}
            case "menu":
                own = views.menu(study, person)
            case "end":
                own = views.end(study, person, self._keys, query or {})
        return views.frame(study, person) | own

    def files(self, pictures: Sequence[Picture]) -> list[bytes]:
        found = self._kept | {each.id: each.content for each in pictures if isinstance(each, File)}
        if stored := [each.id for each in pictures if isinstance(each, Stored) and each.id not in found]:
            with self._database.read() as log:
                found |= log.blobs(self.person.id, stored)
        if drawn := [picture for picture in pictures if isinstance(picture, Drawn)]:
            found |= self._renderer.files(drawn)
        if any(picture.id not in found for picture in pictures):
            raise Overtaken
        return [found[picture.id] for picture in pictures]

    def _ready_at(self) -> float:
        person, rule = self.person, self._study.file.groups
        opens_at = person.opens_at(self._study)
        if not (rule and person.group):
            return opens_at
        with self._database.read() as log:
            return max(opens_at, groups.ready_at(log, person.pool, person.group, rule))

    def _turn(self) -> Turn:
        study, person = self._study, self.person
        step = person.current(study)
        return Turn(
            participant=person.id,
            invitation=person.recruit.get("id"),
            seed=self._seed,
            block=step.key,
            is_practice=step.key == "practice",
            matched_start=study.file.start == "matched",
            target=person.target(step),
            conditions=step.streams,
            earlier=[person.blocks[done.key] for done in person.completed(study)],
            group=self._group,
            history=lambda: self._history(step.key),
            files=self.files,
            compute=self._renderer.compute,
        )

    def _group(self) -> dict[str, Data]:
        study, person = self._study, self.person
        if person.group is None:
            return {}
        with self._database.read() as log:
            members = [load(study, log, id) for id in groups.members(log, person.pool, person.group)]
        return {member.id: member.blocks[member.completed(study)[0].key] for member in members if member}

    def _history(self, block: str) -> list[tuple[Data, Data]]:
        committed = self.person.number - len(self._events)
        with self._database.read() as log:
            events = log.events(self.person.id)[:committed]
        if len(events) < committed:
            raise Overtaken
        own = [event for event in [*events, *map(_as_stored, self._events)] if event.data["step"] == block]
        return [(event.data["action"], event.data["outcome"]) for event in own]


def _as_stored(event: Event) -> Event:
    return replace(event, data=unpack(pack(event.data)))
