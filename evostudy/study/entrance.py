"""Everything before a person is a participant: their link, consent, and a place in an arm."""

import secrets
import time
from dataclasses import dataclass

from evostudy.study import oversight, pinning, views
from evostudy.study.allocation import allocate, places
from evostudy.study.door import Door, take_back_pass
from evostudy.study.file.recruiters import NotAdmitted
from evostudy.study.keys import Keys
from evostudy.study.participant import Participant, Pool, fold, public_id, token_hash
from evostudy.study.pictures import digest
from evostudy.study.protocol import Client, Request, SentStep
from evostudy.study.randomness import generator
from evostudy.study.store.database import Database
from evostudy.study.store.log import Event, Log
from evostudy.study.study import Study
from evostudy.study.tasks.base import Data

DECLINED = "declined"
"""A stream with one empty event for each person who declined."""
MOST_DECLINES = 100_000


@dataclass(frozen=True)
class Visitor:
    token: str
    pool: Pool
    recruit: dict[str, str]
    arm: str | None = None
    """The arm that a preview asked for."""


def event_of(sent: SentStep, number: int, kind: str, data: Data) -> Event:
    timing = {"wait_ms": sent.wait_ms, "think_ms": sent.think_ms, "client": sent.client.model_dump()}
    return Event(number, sent.id, kind, time.time(), data | timing)


class Entrance:
    def __init__(self, study: Study, database: Database, keys: Keys, fingerprint: str) -> None:
        self._study = study
        self._database = database
        self._keys = keys
        self._fingerprint = fingerprint
        self.door: Door | None = None

    def seed(self, pool: Pool) -> str:
        """A pilot's randomness comes from its own seed alone, through its participants' ids."""
        own = self._study.file.seed
        return "pilot" if pool == "pilot" else self._keys.seed if own is None else str(own)

    def token_of(self, request: Request) -> str | None:
        """On arrival, a recruiter's id decides the token: the browser may hold another person's."""
        recruiter, is_trial = self._study.file.recruiter, request.query.keys() & {"pilot", "preview"}
        if request.op == "open" and not is_trial and request.query.keys() & set(recruiter.parameters):
            return self._keys.token_for(recruiter.identify(request.query)["id"])
        return request.token

    def recognise(self, request: Request, *, is_local: bool) -> Visitor:
        """Who the link says that a newcomer is."""
        token = request.token or secrets.token_urlsafe(32)
        pool: Pool
        for pool in ("pilot", "preview"):
            if pool in request.query:
                arm = request.query.get("arm")
                if not (is_local or self._keys.opens_trials(request.query[pool])):
                    raise NotAdmitted("wrong_key")
                if arm not in (None, *self._study.sequences):
                    raise NotAdmitted("bad_link")
                return Visitor(token, pool, {}, arm)
        recruit = self._study.file.recruiter.identify(request.query)
        return Visitor(self._keys.token_for(recruit["id"]) if recruit else token, "real", recruit)

    def greet(self, visitor: Visitor, client: Client, *, may_wait: bool) -> Data:
        door = self.door if may_wait and visitor.pool == "real" else None
        if door and door.holds_back(visitor.token):
            return views.notice("busy")
        with self._database.read() as log:
            self._check_room(log, visitor, client)
        return views.notice("busy") if door and not door.admits(visitor.token) else views.consent(self._study)

    def enrol(self, visitor: Visitor, sent: SentStep) -> Participant | None:
        """None if a copy of this request got there first, or if they agreed to a text since replaced."""
        id, consent = public_id(visitor.token), self._study.file.consent
        if sent.action.get("digest", consent.digest) != consent.digest:
            return None
        with self._database.write(exclusive=True) as log:
            if log.length(id) or log.has_withdrawn(id):
                return None
            self._check_room(log, visitor, sent.client)
            pinning.pin(log, self._study, self._fingerprint)
            held = places(log, visitor.pool, time.time())
            rng = generator(self.seed(visitor.pool), id, "allocation")
            sequence, target_offset = allocate(self._study, held, rng, arm=visitor.arm)
            outcome = {
                "id": id,
                "token_hash": token_hash(visitor.token),
                "pool": visitor.pool,
                "sequence": sequence,
                "target_offset": target_offset,
                "recruit": visitor.recruit,
                "consent_version": consent.version,
                "consent_digest": consent.digest,
            }
            event = event_of(sent, 1, "consent", {"step": "consent", "action": {}, "outcome": outcome})
            person = fold(self._study, None, event)
            log.append(id, [event])
            log.add_participant(person.row(self._study))
            log.save_snapshot(id, vars(person))
            take_back_pass(log, visitor.token)
        return person

    def decline(self, visitor: Visitor) -> None:
        """Counts a browser once. A recruit's token follows from their id, so it must leave no mark."""
        mark = secrets.token_hex(12) if visitor.recruit else digest(visitor.token.encode())
        with self._database.write(exclusive=True) as log:
            take_back_pass(log, visitor.token)
            if (
                visitor.pool == "real"
                and log.length(DECLINED) < MOST_DECLINES
                and not log.has_action(DECLINED, mark)
            ):
                log.note(DECLINED, "declined", {}, action_id=mark)

    def _check_room(self, log: Log, visitor: Visitor, client: Client) -> None:
        file = self._study.file
        if visitor.pool != "real":
            return
        if (admission := oversight.admission(log)) != "open":
            raise NotAdmitted(admission)
        if file.quota and places(log, "real", time.time()).total() >= file.quota:
            raise NotAdmitted("full")
        if client.width < file.minimum_screen.width or client.height < file.minimum_screen.height:
            raise NotAdmitted("small_screen")
