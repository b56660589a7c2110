"""Simulated participants, who send what a browser sends and see what a browser sees."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from evostudy.common.errors import UserError
from evostudy.study.file.questions import BaseQuestion, Multiple, Scored
from evostudy.study.pictures import from_data_uri
from evostudy.study.protocol import PICTURE_KEY
from evostudy.study.randomness import generator
from evostudy.study.study import Study
from evostudy.study.tasks.base import Data, SimulatedPerson

Send = Callable[[Data], Data | None]
"""Delivers a request. None means that it may or may not have arrived."""

PATIENCE_SECONDS = 120
MOST_STEPS = 5_000
CLIENT = {"width": 1280, "height": 800, "input": "simulated"}


class Browser:
    """The page's side of the protocol: it keeps each step until it is durable, to send it again."""

    def __init__(self, send: Send, *, token: str | None = None, query: dict[str, str] | None = None) -> None:
        self._send = send
        self._query = query or {}
        self._outbox: list[tuple[int, Data]] = []
        self._pictures: dict[str, bytes] = {}
        self._waited_ms: int | None = None
        self.token = token
        self.open()

    def open(self) -> None:
        self.reply = self._ask("open")
        self.view = self._with_pictures(self.reply["view"])

    def act(self, action: Data, *, think_ms: float | None = None) -> Data:
        """Returns the next view; `reply` has the rest of the answer."""
        number = self.reply.get("number", 0) + 1
        step: Data = {
            "id": generator(self.token or "", number, time.time_ns()).bytes(8).hex(),
            "action": action,
        }
        step |= {"after": self.reply.get("head", ""), "client": CLIENT}
        step |= {"think_ms": think_ms, "wait_ms": self._waited_ms}
        start = time.perf_counter()
        self._outbox.append((number, step))
        unsent = [step]
        while unsent:
            self.reply = self._ask("act", steps=unsent)
            # A server that lost its disk is behind us: go on from the last step that it has.
            afters = [kept["after"] for _, kept in self._outbox]
            is_behind = self.reply.get("head") in afters and unsent[0]["after"] != self.reply["head"]
            is_behind &= "message" not in self.reply
            unsent = (
                [kept for _, kept in self._outbox[afters.index(self.reply["head"]) :]] if is_behind else []
            )
        self._waited_ms = round(1000 * (time.perf_counter() - start))
        durable, logged = self.reply.get("durable", 0), self.reply.get("number", 0)
        self._outbox = [(number, kept) for number, kept in self._outbox if durable < number <= logged]
        self.view = self._with_pictures(self.reply["view"])
        return self.view

    def _ask(self, op: str, **fields: Any) -> Data:
        request = {"op": op, "token": self.token, "query": self._query, "client": CLIENT, **fields}
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (reply := self._send(request | {"have": list(self._pictures)})) is None or "view" not in reply:
            if (reply and reply["status"] == "invalid") or time.monotonic() > deadline:
                raise UserError("the server does not answer this simulated participant")
            time.sleep(0.2)
        self.token = reply.get("token", self.token)
        self._pictures |= {id: from_data_uri(uri) for id, uri in reply["pictures"].items()}
        return reply

    def _with_pictures(self, view: Data) -> Data:
        used: dict[str, bytes] = {}

        def fill(value: Any) -> Any:
            if isinstance(value, dict) and PICTURE_KEY in value:
                return used.setdefault(value[PICTURE_KEY], self._pictures[value[PICTURE_KEY]])
            if isinstance(value, dict):
                return {key: fill(inner) for key, inner in value.items()}
            return [fill(inner) for inner in value] if isinstance(value, list) else value

        view, self._pictures = fill(view), used
        return view


class SimulatedParticipant:
    def __init__(self, study: Study, browser: Browser, seed: int, index: int, *, drop_out: float = 0) -> None:
        self._study = study
        self.browser = browser
        self._keys = ("pilot", seed, index)
        rng = generator(*self._keys)
        self._person = SimulatedPerson(rng, int(rng.integers(2**32)), seed)
        self._leaves_at = rng.random() if rng.random() < drop_out else math.inf

    @property
    def has_ended(self) -> bool:
        """In free play, they try one thing."""
        kind = self.browser.view["kind"]
        return kind == "end" or (kind == "menu" and "has_played" in self._person.memory)

    def step(self) -> None:
        action = self.choose()
        self.browser.act(action, think_ms=round(self._person.rng.lognormal(8.5, 0.5)))
        if self.browser.reply["status"] == "refused":
            reason = self.browser.reply.get("message") or self.browser.view.get("notice")
            raise UserError(f"the study refused a simulated participant's `{action['type']}`: {reason}")

    def play_visit(self, stop: threading.Event) -> str:
        """Returns how it ended: `end`, `gap`, or `left` for someone who dropped out."""
        for _ in range(MOST_STEPS):
            view = self.browser.view
            if self.has_ended:
                return "end"
            if stop.is_set() or self._leaves_at < (view.get("progress") or 0):
                return "left"
            self.step()
            if self.browser.view["kind"] == "gap":
                return "gap"
        raise UserError(f"a simulated participant did not finish within {MOST_STEPS} steps")

    def choose(self) -> Data:
        view = self.browser.view
        # Drawn afresh for each step, so that a pilot that is resumed goes on as it would have.
        rng = self._person.rng = generator(*self._keys, self.browser.reply.get("number", 0))
        match view["kind"]:
            case "notice":
                raise UserError(f"the study turned a simulated participant away: {view['notice']}")
            case "task":
                task = next(task for task, name in self._study.task_names.items() if name == view["screen"])
                return task.simulate(self._person, view["task"])
            case "questions":
                asked = {
                    question.id: question for _, own in self._study.file.questionnaires for question in own
                }
                return {
                    "type": "answer",
                    "answers": {
                        field["key"]: _answer(
                            asked[field["key"].partition(".")[0]], field, len(view["versions"]), rng
                        )
                        for field in view["fields"]
                    },
                }
            case "menu":
                self._person.memory["has_played"] = True
                return {
                    "type": "play",
                    "condition": view["choices"][self._keys[2] % len(view["choices"])]["name"],
                }
        return {"type": {"consent": "consent", "intro": "begin"}.get(view["kind"], "continue")}


def _answer(question: BaseQuestion, field: Data, versions: int, rng: np.random.Generator) -> Any:
    """At random, since nothing is known of what people would say; checks are passed."""
    check = question.check
    if check and check.accept:
        first = check.accept[0]
        return (
            float(first)
            if isinstance(question, Scored)
            else list(check.accept)
            if isinstance(question, Multiple)
            else first
        )
    match field["type"]:
        case "choice" | "multiple":
            option = field["options"][rng.integers(len(field["options"]))]
            return [option] if field["type"] == "multiple" else option
        case "text":
            return "A simulated answer."[: field["max_length"]]
        case "preference":
            return int(rng.integers(versions + 1))
    low = 1 if field["type"] == "likert" else field["minimum"] or 0
    near = [
        low,
        *(
            limit
            for limit in (field.get("maximum"), check and check.minimum, check and check.maximum)
            if limit
        ),
    ]
    step = field.get("step") or 1
    grid = [
        low + step * (round((limit - low) / step) + offset) for limit in near for offset in range(-50, 51)
    ]
    allowed = [
        value for value in grid if question.allows(value, versions) and (not check or check.passes(value))
    ]
    return allowed[rng.integers(len(allowed))]


def run_pilot(
    study: Study,
    send: Send,
    *,
    count: int,
    seed: int,
    key: str = "",
    drop_out: float = 0,
    at_once: int = 1,
    on_done: Callable[[], None] = lambda: None,
) -> int:
    """Returns how many finished. All play a visit before anyone plays the next, so that groups can fill."""

    def enrol(index: int) -> SimulatedParticipant:
        browser = Browser(send, token=generator("token", seed, index).bytes(24).hex(), query={"pilot": key})
        person = SimulatedParticipant(study, browser, seed, index, drop_out=drop_out)
        if browser.view["kind"] in ("consent", "notice"):
            person.step()
        return person

    def play(person: SimulatedParticipant) -> str:
        ending = person.play_visit(stop)
        if ending != "gap":
            on_done()
        return ending

    # One after another, so that the arms repeat from the seed however the rest is timed.
    people = [enrol(index) for index in range(count)]
    finished = 0
    pool, stop = ThreadPoolExecutor(at_once), threading.Event()
    try:
        while people:
            endings = list(pool.map(play, people))
            finished += endings.count("end")
            people = [person for person, ending in zip(people, endings, strict=True) if ending == "gap"]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return finished
