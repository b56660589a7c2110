"""Takes an enrolled participant one step further: propose, render, then commit."""

import time
from collections.abc import Sequence
from dataclasses import replace

from evostudy.study import groups, moves, views
from evostudy.study.entrance import event_of
from evostudy.study.keys import Keys
from evostudy.study.participant import Participant, fold, load
from evostudy.study.pictures import Drawn, File, Picture, Stored
from evostudy.study.protocol import SentStep
from evostudy.study.renderer import Renderer
from evostudy.study.store.codec import pack, unpack
from evostudy.study.store.database import Database
from evostudy.study.store.log import Event
from evostudy.study.study import Study
from evostudy.study.tasks.base import Data, Outcome, Refused
from evostudy.study.turn import Turn

MOST_EVENTS = 20_000


class Overtaken(Exception):
    """Another request moved the participant on first."""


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

    def imagine(self, sent: SentStep) -> tuple[Event, Outcome]:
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
        fold(self._study, person, replace(event, data=unpack(pack(event.data))))
        return event, outcome

    def take(self, sent: SentStep) -> None:
        person, rule = self.person, self._study.file.groups
        was_waiting = person.status == "waiting"
        event, outcome = self.imagine(sent)
        kept = dict(zip((picture.id for picture in outcome.keep), self.files(outcome.keep), strict=True))
        event.data["kept"] = list(kept)
        joins = person.status == "waiting" and person.group is None
        with self._database.write(exclusive=bool(rule and (joins or was_waiting))) as log:
            if rule and joins:
                person.group = event.data["group"] = groups.join(log, person.pool, rule)
            elif was_waiting and person.group:
                groups.freeze(log, person.pool, person.group)
            if not log.advance(person.row(self._study), expected_number=event.number - 1):
                raise Overtaken
            log.append(person.id, [event])
            log.keep(person.id, kept)
            log.save_snapshot(person.id, vars(person))

    def view(self) -> Data:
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
                own = views.end(study, person, self._keys)
        return views.frame(study, person) | own

    def files(self, pictures: Sequence[Picture]) -> list[bytes]:
        found = {picture.id: picture.content for picture in pictures if isinstance(picture, File)}
        if stored := [picture.id for picture in pictures if isinstance(picture, Stored)]:
            with self._database.read() as log:
                found |= log.blobs(self.person.id, stored)
        found |= self._renderer.files([picture for picture in pictures if isinstance(picture, Drawn)])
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
        with self._database.read() as log:
            events = log.events(self.person.id)
        own = [event for event in events[: self.person.number] if event.data["step"] == block]
        return [(event.data["action"], event.data["outcome"]) for event in own]
