"""Answers participants' requests. It holds no state of theirs, so any process can answer the next one."""

import hmac
import json
from contextlib import nullcontext
from functools import partial
from typing import Any

from pydantic import ValidationError

from evostudy.study import oversight, pinning, views
from evostudy.study.capacity import screen_seconds, seats
from evostudy.study.door import Door
from evostudy.study.downloads import fetch_once
from evostudy.study.durability import Durability, Unavailable
from evostudy.study.entrance import Entrance
from evostudy.study.file.recruiters import NotAdmitted
from evostudy.study.floor import Floor
from evostudy.study.journey import Journey, Overtaken
from evostudy.study.keys import Keys
from evostudy.study.participant import load, public_id, token_hash
from evostudy.study.pictures import Drawn, Picture, digest
from evostudy.study.protocol import Reply, Request, SentStep, name_pictures
from evostudy.study.renderer import Renderer, leave_cores_to_workers
from evostudy.study.store.database import Database
from evostudy.study.study import Study
from evostudy.study.tasks.base import Data, Refused
from evostudy.study.traffic import Traffic


class Host:
    def __init__(self, study: Study, database: Database, durability: Durability | None = None) -> None:
        self.study = study
        self.database = database
        self.durability = durability or Durability()
        with database.read() as log:
            # Before the model loads, which can take minutes.
            pinning.check_design(log, study)
        prints = {task.prepare(partial(fetch_once, database)) for task in study.tasks}
        fingerprint = digest(*(text.encode() for text in sorted(prints)))
        with database.write(exclusive=True) as log:
            pinning.check_design(log, study, fingerprint)
            pinning.record_amendments(log, study)
        self.keys = Keys.of(database)
        self.entrance = Entrance(study, database, self.keys, fingerprint)
        leave_cores_to_workers(task.medium for task in study.tasks)
        self.renderer = Renderer()
        self._traffic = Traffic()
        self._floor = Floor()

    def open_waiting_room(self) -> None:
        """From now on, newcomers wait when the study has as many people as its servers can hold."""
        # Gives the renderer its first timings, which the seats follow.
        screen_seconds(self.study, self.renderer)
        self.entrance.door = Door(self.database, self._traffic, partial(seats, self.study, self.renderer))

    def warm_up(self) -> None:
        """Requests may be answered meanwhile."""
        for task in self.study.tasks:
            task.warm_up()

    def close(self) -> None:
        self.renderer.close()
        self.database.close()

    def answer(self, message: Any, *, is_local: bool = False) -> Reply:
        """`is_local` says that the sender is at this machine, and so may start pilots and previews."""
        try:
            request = Request.model_validate(message)
        except ValidationError:
            return Reply({"status": "invalid"})
        try:
            return self._counted(request, is_local)
        except NotAdmitted as reason:
            return Reply({"status": "refused", "view": views.notice(str(reason))})
        except (Unavailable, Overtaken):
            return Reply({"status": "unavailable"})

    def answer_here(self, message: Any) -> Data:
        """For a pilot in this process. It goes through JSON, so that it gets just what a browser would."""
        return json.loads(
            json.dumps(self.answer(json.loads(json.dumps(message)), is_local=True).finish(), allow_nan=False)
        )

    def _counted(self, request: Request, is_local: bool) -> Reply:
        """Clicks and guesses count as traffic until their last picture is rendered."""
        guess = request.op == "ahead"
        if not guess and request.op != "act":
            return self._answer(request, is_local)
        reply = Reply({"status": "ok"})
        if self._traffic.begin(guess=guess):
            try:
                reply = self._answer(request, is_local)
            finally:
                reply.when_rendered(partial(self._traffic.end, guess=guess))
        return reply

    def _answer(self, request: Request, is_local: bool) -> Reply:
        token = self.entrance.token_of(request)
        journey = self._journey(token) if token else None
        if journey is None:
            visitor = self.entrance.recognise(request, is_local=is_local)
            if request.op != "open" and visitor.token != token:
                return Reply({"status": "invalid"})
            token = visitor.token
            if request.op == "decline":
                self.entrance.decline(visitor)
                return Reply({"status": "ok", "view": views.notice("declined")})
            if self._is_consent(request):
                self.durability.check_may_enrol()
                self.entrance.enrol(visitor, request.steps[0])
                journey = self._journey(token)
            if journey is None:
                view = self.entrance.greet(visitor, request.client, may_wait=request.op == "open")
                status = "ok" if request.op == "open" else "refused"
                return Reply(
                    {"status": status, "token": token, "head": "", "number": 0, "durable": 0, "view": view}
                )
        assert token
        if request.op == "withdraw":
            oversight.withdraw(self.database, journey.person.id, journey.person.pool)
            self.durability.wait_for_erasure(journey.person.id)
            raise NotAdmitted("withdrawn")
        if request.op == "file":
            with self.database.read() as log:
                files = log.blobs(journey.person.id, [request.file or ""])
            return Reply({"status": "ok" if files else "invalid"}, files)
        if request.op == "ahead":
            with self._floor.taken():
                return self._guess(journey, request)
        return self._act(journey, token, request)

    def _journey(self, token: str) -> Journey | None:
        id = public_id(token)
        with self.database.read() as log:
            person = load(self.study, log, id)
            has_withdrawn = person is None and log.has_withdrawn(id)
        if has_withdrawn:
            self.durability.wait_for_erasure(id)
            raise NotAdmitted("withdrawn")
        if person is None:
            return None
        if not hmac.compare_digest(person.token_hash, token_hash(token)):
            raise NotAdmitted("bad_link")
        return Journey(
            self.study, self.database, self.renderer, self.keys, self.entrance.seed(person.pool), person
        )

    @staticmethod
    def _is_consent(request: Request) -> bool:
        first = request.steps[0] if request.op == "act" and request.steps else None
        return first is not None and first.after == "" and first.action.get("type") == "consent"

    def _act(self, journey: Journey, token: str, request: Request) -> Reply:
        body: Data = {"status": "ok"}
        steps = request.steps if request.op == "act" else []
        try:
            body |= self._take(journey, steps)
        except Overtaken:
            # What was imagined did not happen, so it must not be shown.
            if (current := self._journey(token)) is None:
                raise
            journey = current
        person = journey.person
        if steps and body["status"] == "ok" and steps[-1].id != person.head:
            body["status"] = "stale"

        # A place, and anything that tells a person that they may leave, is shown only once it cannot be lost.
        with self._traffic.set_aside() if request.op == "act" else nullcontext():
            self.durability.wait(person.id, 1 if person.status == "active" else person.number)
        durable = self.durability.durable_number(person.id, person.number)
        pictures: dict[str, Picture] = {}
        view = name_pictures(journey.view(request.query), pictures)
        held = set(request.have)
        missing = [picture for id, picture in pictures.items() if id not in held]
        at_hand = [picture for picture in missing if not isinstance(picture, Drawn)]
        return Reply(
            body
            | {
                "token": token,
                "head": person.head,
                "number": person.number,
                "durable": durable,
                "view": view,
            },
            dict(zip((picture.id for picture in at_hand), journey.files(at_hand), strict=True)),
            self.renderer.request([picture for picture in missing if isinstance(picture, Drawn)], person.id),
        )

    def _take(self, journey: Journey, steps: list[SentStep]) -> Data:
        """Commits the steps that fit, up to any that is refused, and returns the refusal."""
        refusal = {}
        try:
            with self._floor.taken():
                for sent in steps:
                    if sent.after == journey.person.head and sent.id != sent.after:
                        journey.take(sent)
        except Refused as reason:
            refusal = {"status": "refused", "message": str(reason)}
        journey.commit()
        return refusal

    def _guess(self, journey: Journey, request: Request) -> Reply:
        """Renders what an action would show if it were sent. Nothing is logged."""
        person = journey.person
        pictures: dict[str, Picture] = {}
        for sent in request.steps[:1]:
            if self.study.file.render_ahead and person.current(self.study).task and sent.after == person.head:
                try:
                    journey.imagine(sent)
                except Refused:
                    break
                name_pictures(journey.view(), pictures)
        held = set(request.have)
        missing = [
            picture for id, picture in pictures.items() if isinstance(picture, Drawn) and id not in held
        ]
        return Reply({"status": "ok"}, rendering=self.renderer.request(missing, person.id, guess=True))
