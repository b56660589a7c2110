import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from evostudy.study import oversight
from evostudy.study.designs import williams
from evostudy.study.pilot import run_pilot
from tests.studies import SMALL, arrive, enrol, export, finish_periods, write_study


def arms(host, pool="real"):
    with host.database.read() as log:
        return {row.id: row.sequence for row in log.participants(pool)}


def an_hour_passes(monkeypatch):
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)


@pytest.mark.parametrize("count", range(2, 9))
def test_williams_orders_balance_periods_and_neighbours(count):
    orders = williams(count)
    assert all(sorted(order) == list(range(count)) for order in orders)
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count * count, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


def test_simultaneous_arrivals_at_two_servers_fill_the_quota_exactly_and_evenly(host, tmp_path):
    servers = [host(write_study(tmp_path, quota=20)) for _ in range(2)]
    browsers = [arrive(servers[index % 2]) for index in range(40)]
    with ThreadPoolExecutor(20) as pool:
        views = list(pool.map(lambda browser: browser.act({"type": "consent"}), browsers))
    assert Counter(view.get("notice") for view in views) == {None: 20, "full": 20}
    assert Counter(arms(servers[0]).values()) == {"AB": 10, "BA": 10}


def test_the_order_of_arms_is_random(host, tmp_path):
    server = host(write_study(tmp_path))
    ids = [enrol(server).view["participant"] for _ in range(60)]
    assert {arms(server)[id] for id in ids[::2]} == {"AB", "BA"}


def test_between_subjects_gives_each_person_one_condition(host, tmp_path):
    server = host(write_study(tmp_path, design="between"))
    for _ in range(4):
        finish_periods(enrol(server))
    rows = export(server, tmp_path / "out")["measures"]
    assert Counter((row["sequence"], row["condition"]) for row in rows) == {
        ("A", "dawkins"): 2,
        ("B", "blend"): 2,
    }


def test_an_idle_place_is_given_away_and_its_owner_still_keeps_their_arm(host, tmp_path, monkeypatch):
    server = host(write_study(tmp_path, quota=2))
    finisher, idler = finish_periods(enrol(server)), enrol(server)
    arm = arms(server)[idler.view["participant"]]
    assert arrive(server).view["notice"] == "full"
    an_hour_passes(monkeypatch)
    assert arms(server)[finisher.view["participant"]] != arm
    newcomer = enrol(server)
    assert arms(server)[newcomer.view["participant"]] == arm
    assert finish_periods(arrive(server, idler.token)).view["kind"] == "end"
    assert arms(server)[idler.view["participant"]] == arm


def test_an_excluded_person_frees_their_place_in_their_arm(host, tmp_path):
    server = host(write_study(tmp_path, quota=2))
    excluded, _ = enrol(server).view["participant"], enrol(server)
    oversight.exclude(server.database, excluded, "took part twice")
    newcomer = enrol(server).view["participant"]
    assert arms(server)[newcomer] == arms(server)[excluded]


def test_pilots_and_previews_take_no_places_and_stay_out_of_the_export(host, tmp_path):
    server = host(write_study(tmp_path, quota=2, completion_code="REAL"))
    run_pilot(server.study, server.answer_here, count=3, seed=1)
    assert finish_periods(enrol(server, preview="", arm="BA")).view["code"] == "PREVIEW"
    real = [enrol(server).view["participant"] for _ in range(2)]
    assert sorted(arms(server).values()) == ["AB", "BA"]
    assert [row["participant"] for row in export(server, tmp_path / "real")["participants"]] == real
    assert len(export(server, tmp_path / "trial", simulated=True)["participants"]) == 4


def test_a_stranger_needs_the_key_to_preview(host, tmp_path):
    server = host(write_study(tmp_path))
    views = [
        server.answer({"op": "open", "query": {"preview": key}}).finish()["view"]
        for key in ("x", server.keys.trial)
    ]
    assert [view["key"] for view in views] == ["wrong_key", "consent"]


@pytest.mark.parametrize(
    "keys", [{"task": SMALL["task"] | {"targets": 3}}, {"visits": [{"task": {"targets": 3}}]}]
)
def test_every_target_meets_every_condition_and_period_equally_often(host, tmp_path, keys):
    server = host(write_study(tmp_path, **keys))
    for _ in range(6):
        finish_periods(enrol(server))
    rows = export(server, tmp_path / "out")["measures"]
    assert (
        list(Counter((row["target"], row["condition"], row["period"]) for row in rows).values()) == [1] * 12
    )
    assert len({(row["participant"], row["target"]) for row in rows}) == 12


def test_a_paused_study_turns_away_newcomers_only(host, tmp_path):
    server = host(write_study(tmp_path))
    inside = enrol(server)
    oversight.set_admission(server.database, "paused")
    assert arrive(server).view["notice"] == "paused"
    assert finish_periods(inside).view["kind"] == "end"


def test_a_window_that_is_too_small_is_told_so_before_consent(host, tmp_path):
    server = host(write_study(tmp_path, minimum_screen={"width": 2000}))
    assert arrive(server).view["notice"] == "small_screen"
    assert enrol(server, token="t" * 32).view["notice"] == "small_screen"
    assert arms(server) == {}
