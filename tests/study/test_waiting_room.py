import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from evostudy.study import door
from evostudy.study.traffic import Traffic
from tests.studies import NEXT, arrive, enrol, finish_periods, step, write_study


@pytest.fixture
def later(monkeypatch):
    """Stops the clocks; later(seconds) moves them on."""
    clock = [time.time()]
    for name in ("time", "monotonic"):
        monkeypatch.setattr(time, name, lambda: clock[0])
    return lambda seconds: clock.insert(0, clock[0] + seconds)


@pytest.fixture
def seating(host, tmp_path, monkeypatch, later):
    def start(seats, machine="first", **keys):
        monkeypatch.setattr("evostudy.study.host.seats", lambda study, renderer: seats)
        monkeypatch.setattr(door, "_processors", lambda: machine)
        server = host(write_study(tmp_path, **keys))
        server.open_waiting_room()
        return server

    return start


def ask_again(*browsers):
    for browser in browsers:
        browser.open()
    return [browser.view["key"] for browser in browsers]


@pytest.mark.parametrize(("machines", "admitted"), [(["first", "second"], 10), (["first", "first"], 5)])
def test_a_burst_that_has_not_clicked_yet_fills_the_seats_and_no_more(seating, later, machines, admitted):
    servers = [seating(5, machine) for machine in machines]
    with ThreadPoolExecutor(10) as pool:
        browsers = list(pool.map(lambda index: arrive(servers[index % 2]), range(30)))
    later(3)
    assert Counter(ask_again(*browsers)) == {"consent": admitted, "busy": 30 - admitted}


def test_an_empty_study_fills_over_half_a_minute_in_order_of_arrival(seating, later):
    server = seating(150)
    browsers = [arrive(server) for _ in range(40)]
    for admitted in (15, 30, 40):
        assert ask_again(*browsers) == ["consent"] * admitted + ["busy"] * (40 - admitted)
        later(3.1)


def test_a_free_seat_goes_to_whoever_has_waited_longest_and_is_still_there(seating, later):
    server = seating(1)
    inside, gone, early, late = enrol(server), arrive(server), arrive(server), arrive(server)
    assert gone.view["notice"] == "busy"
    for _ in range(4):
        later(3)
        assert ask_again(late, early) == ["busy", "busy"]
    finish_periods(inside)
    later(3)
    assert ask_again(late, arrive(server), early) == ["busy", "busy", "consent"]
    server.answer_here({"op": "decline", "token": early.token})
    later(3)
    assert ask_again(late) == ["consent"]


def test_someone_reading_the_consent_form_is_never_sent_back(seating, later):
    one, other = seating(1), seating(1)
    assert arrive(other, preview="").view["key"] == "consent"
    reader = arrive(one)
    assert arrive(other).view["key"] == "busy"
    assert arrive(other, reader.token).view["key"] == "consent"
    later(3600)
    assert enrol(other).view["kind"] == "intro"
    assert reader.act({"type": "consent"})["kind"] == "intro"
    assert arrive(other, reader.token).view["kind"] == "intro"


def test_nobody_waits_for_a_study_that_is_full(seating):
    server = seating(1, quota=1)
    enrol(server)
    assert arrive(server).view["notice"] == "full"


def test_while_clicks_queue_guesses_and_newcomers_give_way(seating, later):
    server = seating(100)
    browser, *_ = [enrol(server) for _ in range(door.FEW + 1)]
    browser.act({"type": "begin"})
    guess = {"op": "ahead", "token": browser.token, "steps": [step(NEXT, browser.reply["head"])]}
    for _ in range(2):
        server._traffic.begin(guess=False)
    later(10)
    assert (server.answer_here(guess)["pictures"], arrive(server).view["key"]) == ({}, "busy")
    for _ in range(2):
        server._traffic.end(guess=False)
    later(15)
    assert server.answer_here(guess)["pictures"]
    assert arrive(server).view["key"] == "consent"


def test_clicks_that_wait_for_a_mirror_are_no_load(later):
    traffic = Traffic()
    for _ in range(2):
        traffic.begin(guess=False)
    with traffic.set_aside():
        later(60)
        assert (traffic.is_strained, traffic.begin(guess=True)) == (False, True)
