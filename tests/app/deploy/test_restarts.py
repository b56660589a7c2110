"""The real command, served from a bucket, and stopped in the ways that a Space stops it."""

import os
import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

from evostudy.app.remote import RemoteStudy
from evostudy.study.file.reading import load_study
from tests.hub.people import STUDY, Person

ROUNDS = int(os.environ.get("EVOSTUDY_KILL_ROUNDS", 3))
AT_ONCE = 4


def test_kills_and_wiped_disks_lose_nothing_repeat_nothing_and_keep_the_arms_balanced(hub, space):
    rng, study, indexes, stop = random.Random(1), load_study(STUDY), count(), threading.Event()
    answered, sent, resent = threading.Semaphore(0), defaultdict(dict), set()
    hub.page_size = 50
    hub.fault = lambda call: rng.choice(["partial", "unanswered", *[None] * 18]) if call == "batch" else None
    remote = RemoteStudy(space.url)

    def send(request):
        reply = remote.send(request)
        for step in request.get("steps", ()) if reply and "view" in reply else ():
            if step["id"] in sent[request["token"]]:
                resent.add(step["id"])
            sent[request["token"]][step["id"]] = step["action"]["type"]
            answered.release()
        return reply

    def take_part():
        people = []
        while not stop.is_set():
            people.append(Person(send, next(indexes), study).finish())
        return people

    with closing(remote), ThreadPoolExecutor(AT_ONCE) as pool:
        crowds = [pool.submit(take_part) for _ in range(AT_ONCE)]
        try:
            for _ in range(ROUNDS):
                while answered.acquire(blocking=False):
                    pass
                for _ in range(rng.randrange(10, 70)):
                    assert answered.acquire(timeout=100), [crowd.result(0) for crowd in crowds]
                time.sleep(rng.random() / 50)
                space.kill_and_wipe()
                space.start()
        finally:
            stop.set()
        people = [person for crowd in crowds for person in crowd.result()]
    space.kill_and_wipe()
    hub.fault = lambda call: None

    export = space.export()
    logged = defaultdict(list)
    for row in export["events"]:
        logged[row["participant"]].append((int(row["sequence_number"]), row["kind"]))
    assert logged == {person.id: list(enumerate(sent[person.browser.token].values(), 1)) for person in people}
    assert [row["status"] for row in export["participants"]] == ["finished"] * len(people)
    assert Counter(row["participant"] for row in export["measures"]) == {person.id: 2 for person in people}
    codes = {row["participant"]: row["completion_code"] for row in export["recruitment"]}
    assert codes == {person.id: person.browser.view["code"] for person in people}
    arms = Counter(row["sequence"] for row in export["participants"])
    assert len(arms) == 2 and max(arms.values()) - min(arms.values()) <= 1
    busiest = max(sum(0 <= other - start < 300 for other in hub.api_times) for start in hub.api_times)
    print(
        f"{ROUNDS} kills: {len(people)} finishers, {len(export['events'])} steps, {len(resent)} sent again, "
        f"arms {dict(arms)}, at most {busiest} API calls in 5 minutes"
    )


def test_a_server_that_is_told_to_stop_saves_first(space):
    with closing(RemoteStudy(space.url)) as remote:
        person = Person(remote.send).go(3)
    space.process.terminate()

    assert space.process.wait(60) == 0
    assert not list(space.disk.rglob("study.sqlite"))
    assert [row["participant"] for row in space.export()["events"]] == [person.id] * 3
    assert not any("preview" in line for line in space.printed)
