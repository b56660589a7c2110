"""The mirror and the real Hub client, against the stand-in."""

import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from evostudy.common.errors import UserError
from evostudy.study import oversight
from evostudy.study.durability import Unavailable
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.mirror import access, bucket, chunks, layout, mirror, notices, writer
from evostudy.study.mirror.bucket import Bucket, Pace
from evostudy.study.pilot import run_pilot
from evostudy.study.store.log import tombstone
from tests.hub.people import ADDRESS, NAME, STUDY, Person, rows


@pytest.fixture(autouse=True)
def files(hub, monkeypatch):
    """The bucket's. Saves happen only when someone waits, so that each test decides what is durable."""
    monkeypatch.setattr(mirror, "SAVE_SECONDS", 3600)
    monkeypatch.setattr(mirror, "IDLE_SECONDS", 3600)
    monkeypatch.setattr(mirror, "SWEEP_SECONDS", 3600)
    monkeypatch.setattr(mirror, "WAIT_SECONDS", 100)
    monkeypatch.setattr(mirror, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(bucket, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(bucket, "BURST", 10_000)
    return hub.buckets.setdefault(NAME, {})


@pytest.fixture
def start(hub, tmp_path):
    """Starts a server in this process, with an empty disk. Earlier ones keep running."""
    with ExitStack() as stack:

        def server(*settings, study=STUDY):
            downloads = Path(tempfile.mkdtemp(dir=tmp_path))
            database, durability = stack.enter_context(access.take_over(Bucket(ADDRESS), downloads))
            host = Host(load_study(study, settings), database, durability)
            stack.callback(host.renderer.close)
            return host

        yield server
        hub.fault = lambda call: None
        hub.resume.set()


@contextmanager
def copy():
    with access.scratch_folder() as downloads, access.copy_of(Bucket(ADDRESS), downloads) as database:
        yield database


def stored():
    with copy() as database:
        return rows(database)


def steps_of(person, tables):
    return [row for row in tables["events"] if row[0] == person.id]


def traces_of(person, tmp_path):
    """The files that name the person, in their path or inside."""
    store = Bucket(ADDRESS)
    listing = store.listing()
    local = store.download(list(listing.values()), tmp_path)
    return [
        path
        for path, file in zip(listing, local, strict=True)
        if person.id in path
        or (not path.startswith(layout.NOTICES) and person.id in repr(chunks.decode(file.read_bytes())))
    ]


class Router:
    """Sends a browser's requests to one server, and keeps the last that carried steps."""

    def __init__(self, host):
        self.host = host

    def __call__(self, request):
        self.last = request if request.get("steps") else None
        return self.host.answer_here(request)


def ask(host, person, op="open", **fields):
    return host.answer_here({"op": op, "token": person.browser.token, **fields})


def test_a_restore_gives_back_every_row_through_paged_listings(hub, start):
    host = start("visits=[{periods: 1}, {periods: 1}]", "groups.size=2")
    run_pilot(host.study, host.answer_here, count=2, seed=1)
    person = Person(host.answer_here, study=host.study).go(3)
    oversight.exclude(host.database, person.id, "took part twice")
    oversight.reveal(host.database, host.study, "dashboard")
    with host.database.write() as log:
        log.keep("study", {"target": bytes(range(256)) * 1000})
    host.durability.wait_for_all()
    hub.page_size = 3

    expected = rows(host.database)
    assert stored() == expected
    assert {"study", "group/pilot/1", f"{person.id}/review"} < {row[0] for row in expected["events"]}
    assert {"study", person.id} < {row[0] for row in expected["blobs"]} and len(expected["secrets"]) >= 3


def test_steps_that_were_not_durable_come_back_from_the_browser(start):
    route = Router(start())
    person = Person(route).go(4)
    assert (person.browser.reply["durable"], person.browser.reply["number"]) == (1, 4)
    before = steps_of(person, rows(route.host.database))

    route.host = start()
    person.finish()

    after = steps_of(person, stored())
    assert [row[1] for row in after] == list(range(1, person.browser.reply["number"] + 1))
    assert [(*row[:4], row[5]) for row in after[:4]] == [(*row[:4], row[5]) for row in before]


@pytest.mark.parametrize("steps_before", [0, None], ids=["enrolment", "completion code"])
def test_a_place_and_a_code_are_held_back_until_the_bucket_has_them(hub, start, steps_before):
    host = start("recruiter=prolific", "completion_code=PAYME")
    query = {"PROLIFIC_PID": "a", "STUDY_ID": "b", "SESSION_ID": "c"}
    refusals = []

    def send(request):
        reply = host.answer_here(request)
        if reply["status"] == "unavailable":
            refusals.append((reply, len(steps_of(person, stored())), host.durability.health()["State"]))
            hub.fault = lambda call: None
        return reply

    person = Person(send, study=host.study, query=query)
    while steps_before is None and person.browser.view["kind"] != "questions":
        person.step()
    hub.fault = lambda call: 400 if call == "batch" else None
    person.step()

    reply, saved, state = refusals[0]
    assert reply == {"status": "unavailable", "pictures": {}}
    assert saved < person.browser.reply["number"] == len(steps_of(person, stored()))
    assert state.startswith("Failing") and host.durability.health()["State"] == "Working"
    assert ("cc=PAYME" in repr(person.browser.view)) == (steps_before is None)


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("batch", 429),
        ("batch", 503),
        ("batch", "partial"),
        ("batch", "unanswered"),
        ("batch", "stall"),
        ("listing", 500),
        ("xet_token", 429),
        ("add_xorb", 503),
    ],
)
def test_a_save_outlasts_a_fault_of_the_hub(hub, start, monkeypatch, call, fault):
    host = start()
    if fault == "stall":
        monkeypatch.setattr(bucket, "DEADLINE_SECONDS", 2)
    unmet = hub.fail(call, fault)

    Person(host.answer_here).finish()
    hub.resume.set()

    monkeypatch.setattr(bucket, "DEADLINE_SECONDS", 60)
    assert not unmet and stored() == rows(host.database)


def test_a_batch_that_landed_in_part_is_not_restored(hub, start, files):
    host = start()
    people = [Person(host.answer_here, index).go(1) for index in range(2)]
    before, names = rows(host.database), set(files)
    for person in people:
        person.go(2)
    hub.fault = lambda call: "partial" if call == "batch" else None
    with pytest.raises(Unavailable):
        host.durability.wait_for_all()

    assert {path.partition("/")[0] for path in set(files) - names} == {"heads", "people"}
    assert stored() == before


def test_an_old_server_confirms_nothing_and_its_late_save_changes_nothing(hub, start):
    route = Router(old := start())
    person = Person(route).go(3)
    unmet = hub.fail("batch", "stall")
    late = ThreadPoolExecutor().submit(old.durability.wait_for_all)
    while unmet:
        wait([late], timeout=0.01)

    route.host = new = start()
    person.finish()
    hub.resume.set()

    assert isinstance(late.exception(), Unavailable)
    assert ask(old, person)["status"] == "unavailable"
    consent = {"id": "a", "after": "", "action": {"type": "consent"}}
    assert old.answer_here({"op": "act", "token": "t" * 32, "steps": [consent]})["status"] == "unavailable"
    assert len(rows(old.database)["participants"]) == 1
    assert "newer server" in old.durability.health()["State"]
    assert stored() == rows(new.database)


def test_withdrawal_leaves_only_a_count_and_no_resend_restore_or_overlap_undoes_it(start, tmp_path):
    route = Router(old := start())
    stayer = Person(route, 1).finish()
    person = Person(route).go(1)
    consent = route.last
    person.finish()
    assert traces_of(person, tmp_path)
    new = start()

    assert ask(new, person, "withdraw")["view"]["notice"] == "withdrawn"
    assert traces_of(person, tmp_path) == []

    oversight.exclude(old.database, person.id, "the old server has not heard")
    with pytest.raises(Unavailable):
        old.durability.wait_for_all()
    old.durability.close()
    assert all(path.startswith("heads/") for path in traces_of(person, tmp_path))
    assert old.answer_here(consent)["status"] == "unavailable"
    assert new.answer_here(consent)["view"]["notice"] == "withdrawn"
    newest = start()
    assert newest.answer_here(consent)["view"]["notice"] == "withdrawn"
    assert traces_of(person, tmp_path) == []
    for tables in (rows(old.database), rows(newest.database), stored()):
        assert person.id not in repr(tables) and steps_of(stayer, tables)
        assert tables["tombstones"] == [(tombstone(person.id), "real")]


def test_a_withdrawal_sent_to_an_old_server_reaches_the_new_one(start, tmp_path):
    old = start()
    person = Person(old.answer_here).finish()
    new = start()

    assert ask(old, person, "withdraw")["status"] == "unavailable"
    new.durability.wait_for_erasure(person.id)

    assert ask(new, person)["view"]["notice"] == "withdrawn" and traces_of(person, tmp_path) == []


def test_a_withdrawal_is_not_confirmed_while_a_copy_is_left(hub, start, tmp_path):
    host = start()
    person = Person(host.answer_here).finish()
    faults = iter([None])
    hub.fault = lambda call: next(faults, 400) if call == "batch" else None

    assert ask(host, person, "withdraw")["status"] == "unavailable"
    assert traces_of(person, tmp_path) and person.id not in repr(stored())


def test_discarded_pilots_stay_discarded_even_if_the_same_ones_run_again(start):
    host = start("visits=[{periods: 1}, {periods: 1}]", "groups.size=1")
    run_pilot(host.study, host.answer_here, count=2, seed=1)
    oversight.discard_trials(host.database)
    run_pilot(host.study, host.answer_here, count=1, seed=1)
    host.durability.wait_for_all()

    assert stored() == rows(host.database) and len(stored()["participants"]) == 1


def test_the_bucket_keeps_few_files_however_many_saves_there_were(start, files, monkeypatch):
    monkeypatch.setattr(writer, "MOST_CHUNKS", 3)
    monkeypatch.setattr(mirror, "SWEEP_SECONDS", 0)
    host = start()
    finisher, person = Person(host.answer_here, 1).finish(), Person(host.answer_here)
    for _ in range(5):
        person.step()
        host.durability.wait_for_all()
    host.durability.close()

    folders = [path.rpartition("/")[0] for path in files]
    assert [folders.count(name) for name in ("heads", f"people/{finisher.id}", f"people/{person.id}")] == [
        1,
        1,
        2,
    ]
    assert stored() == rows(host.database)


def test_a_reveal_from_another_machine_reaches_the_server_once_with_its_time(start):
    host = start()
    Person(host.answer_here).go(1)
    with copy() as database:
        notices.post_reveal(Bucket(ADDRESS), database, host.study, "export")
        with database.read() as log:
            made = oversight.first_reveal(log)
    for _ in range(3):
        host.durability.wait_for_all()

    for server in (host, start()):
        with server.database.read() as log:
            reveals = [(event.time, event.data) for event in log.events("study") if event.kind == "revealed"]
        assert reveals == [(made.time, made.data)]


@pytest.mark.parametrize("damage", ["chunk", "heads", "garbled", "listing", "download", "public", "absent"])
def test_a_failed_restore_never_starts_an_empty_study(hub, start, files, damage):
    host = start()
    person = Person(host.answer_here).go(2)
    host.durability.close()
    first_chunk = min(path for path in files if person.id in path)
    match damage:
        case "chunk":
            del files[first_chunk]
        case "heads":
            Bucket(ADDRESS).delete(path for path in files if path.startswith("heads/"))
        case "garbled":
            Bucket(ADDRESS).write({first_chunk: b"something else"})
        case "listing" | "download":
            hub.fault = lambda call: 400 if call == damage.replace("download", "reconstruction") else None
        case "public":
            hub.public.add(NAME)
        case "absent":
            del hub.buckets[NAME]
    before = dict(files)

    with pytest.raises(UserError, match=ADDRESS):
        start()
    assert {path: file for path, file in files.items() if "claim" not in path} == {
        path: file for path, file in before.items() if "claim" not in path
    }


def test_the_pace_counts_every_call_that_the_client_makes(hub, start, monkeypatch):
    paid = []
    monkeypatch.setattr(Pace, "spend", lambda self, calls: paid.append(calls))
    person = Person(start().answer_here).finish()
    host = start()
    ask(host, person, "withdraw")
    host.durability.close()

    assert sum(paid) >= len(hub.api_times) > 20


def test_saves_that_are_always_awaited_stay_under_the_rate_limit(monkeypatch):
    monkeypatch.undo()
    now, times = 0.0, []
    pace = Pace(lambda: now)
    while now < 1000:
        now += pace.delay() + 0.001
        pace.spend(5)
        times += [now] * 5

    busiest = max(sum(0 <= other - start < 300 for other in times) for start in times[::5])
    assert 700 < busiest < 850
