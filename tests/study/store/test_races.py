"""Two hosts on one database. PostgreSQL lets their transactions overlap, which SQLite never does."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from evostudy.study import groups
from evostudy.study.store.log import Log
from tests.studies import NEXT, arrive, enrol, play_period, send, step, whole_log, write_study


@pytest.fixture
def pair(hosts_at, location, tmp_path):
    return lambda **keys: hosts_at(location, write_study(tmp_path, **keys), count=2)


def overlap(monkeypatch, method, first, second):
    """Stops `first` just after it has called a method of the log, and lets `second` get as far as it can."""
    original, reached, go_on = getattr(Log, method), threading.Event(), threading.Event()

    def pausing(*arguments, **options):
        result = original(*arguments, **options)
        if not reached.is_set():
            reached.set()
            go_on.wait(60)
        return result

    monkeypatch.setattr(Log, method, pausing)
    with ThreadPoolExecutor(2) as pool:
        early = pool.submit(first)
        assert reached.wait(60)
        late = pool.submit(second)
        wait([late], 0.2)
        go_on.set()
        return early.result(), late.result()


@pytest.mark.parametrize("paused_after", ["snapshot", "advance", "save_snapshot", "erase"])
def test_a_withdrawal_against_a_step_in_flight_leaves_nothing(pair, monkeypatch, paused_after):
    one, other = pair()
    browser = enrol(one)
    browser.act({"type": "begin"})
    rivals = [
        lambda: send(one, browser, step(NEXT, browser.reply["head"])),
        lambda: other.answer_here({"op": "withdraw", "token": browser.token}),
    ]
    overlap(monkeypatch, paused_after, *(rivals[::-1] if paused_after == "erase" else rivals))
    events, blobs, people = whole_log(one)
    assert ({event.stream for event in events}, blobs, people) == ({"study"}, [], [])
    with one.database.read() as log:
        assert log.snapshot(browser.view["participant"]) is None
    assert arrive(one, browser.token).view["notice"] == "withdrawn"


@pytest.mark.parametrize("paused_after", ["snapshot", "advance"])
def test_of_two_tabs_one_wins_and_both_are_shown_its_step(pair, monkeypatch, paused_after):
    one, other = pair()
    browser = enrol(one)
    browser.act({"type": "begin"})
    replies = overlap(
        monkeypatch,
        paused_after,
        lambda: send(one, browser, step(NEXT, browser.reply["head"])),
        lambda: send(other, browser, step(NEXT | {"selected": [0]}, browser.reply["head"])),
    )
    assert sorted(reply["status"] for reply in replies) == ["ok", "stale"]
    assert replies[0]["view"] == replies[1]["view"]
    with one.database.read() as log:
        assert [event.kind for event in log.events(browser.view["participant"])] == [
            "consent",
            "begin",
            "next",
        ]


def test_two_who_consent_together_cannot_share_the_last_place(pair, monkeypatch):
    first, second = (arrive(server) for server in pair(quota=1))
    views = overlap(
        monkeypatch,
        "add_participant",
        lambda: first.act({"type": "consent"}),
        lambda: second.act({"type": "consent"}),
    )
    assert [view.get("notice") for view in views] == [None, "full"]


def test_people_who_end_a_visit_together_fill_groups_exactly(pair):
    servers = pair(visits=[{"periods": 1}, {"periods": 1}], groups={"size": 3})
    browsers = [enrol(servers[index % 2]) for index in range(10)]
    with ThreadPoolExecutor(10) as pool:
        assert {view["kind"] for view in pool.map(play_period, browsers)} == {"gap"}
    with servers[0].database.read() as log:
        assert Counter(row.group_number for row in log.participants()) == {1: 3, 2: 3, 3: 3, 4: 1}
        assert [groups.is_frozen(log, "real", number) for number in (1, 2, 3, 4)] == [True, True, True, False]


def test_a_burst_is_one_commit_that_keeps_the_steps_before_a_refusal(pair, monkeypatch):
    server, _ = pair()
    browser, steps, commits = enrol(server), [], []
    for action in [{"type": "begin"}, NEXT, NEXT, NEXT | {"selected": []}, NEXT]:
        steps.append(step(action, steps[-1]["id"] if steps else browser.reply["head"]))
    write = server.database.write
    monkeypatch.setattr(server.database, "write", lambda **how: commits.append(how) or write(**how))
    reply = send(server, browser, *steps)
    assert (reply["status"], reply["head"], len(commits)) == ("refused", steps[2]["id"], 1)
    assert arrive(server, browser.token).view["task"]["generation"] == 3


def test_a_person_can_fetch_their_own_files_and_nobody_else_can(pair):
    server, other = pair()
    owner, stranger = enrol(server), enrol(server)
    play_period(owner)
    id = whole_log(server)[1][0].id
    replies = [
        other.answer_here({"op": "file", "token": each.token, "file": id}) for each in (owner, stranger)
    ]
    assert [(reply["status"], list(reply["pictures"])) for reply in replies] == [
        ("ok", [id]),
        ("invalid", []),
    ]
