"""Moving to PostgreSQL, and living with a database and servers that can go away."""

import itertools
import os
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from evostudy.app.remote import RemoteStudy
from evostudy.common.errors import UserError
from evostudy.study.pilot import Browser
from evostudy.study.store.database import Database
from evostudy.study.store.moving import copy_study
from tests.serving import Server, free_port
from tests.studies import NEXT, arrive, enrol, export, finish_periods, send, step, whole_log, write_study


def test_two_servers_outlive_the_death_of_one_and_a_crash_of_the_database(postgres, tmp_path):
    path, env = write_study(tmp_path, quota=12), {"DATABASE_URL": postgres.new_database()}
    servers = [Server(path, tmp_path / name, env=env) for name in "ab"]
    turns, statuses, lock = itertools.count(), Counter(), threading.Lock()

    def through_balancer(request):
        turn = next(turns)
        if turn == 50:
            servers[0].kill()
        elif turn == 110:
            postgres.crash()
        reply = remotes[turn % 2].send(request)
        with lock:
            status = reply["status"] if reply else f"no reply from {turn % 2}"
            statuses[status] += 1
            if status == "unavailable" and statuses[status] == 5:
                postgres.start()
        return reply

    def take_part(_):
        browser = Browser(through_balancer)
        browser.act({"type": "consent"})
        return finish_periods(browser).view

    try:
        with ThreadPoolExecutor(12) as pool:
            remotes = [RemoteStudy(server.url) for server in pool.map(Server.start, servers)]
            ends = list(pool.map(take_part, range(12)))
    finally:
        for server in servers:
            if server.process and server.process.poll() is None:
                server.kill()

    assert statuses.keys() == {"ok", "unavailable", "no reply from 0"}
    tables = servers[1].export()
    assert {row["participant"] for row in tables["participants"]} == {end["participant"] for end in ends}
    arms = Counter((row["sequence"], row["status"]) for row in tables["participants"])
    assert arms == {("AB", "finished"): 6, ("BA", "finished"): 6}
    assert len(tables["measures"]) == 24
    for end in ends:
        kinds = [row["kind"] for row in tables["events"] if row["participant"] == end["participant"]]
        assert kinds == ["consent", *["begin", "next", "stop", "choose"] * 2]


def test_a_database_that_is_away_makes_every_request_unavailable_until_it_is_back(
    postgres, hosts_at, tmp_path
):
    (server,) = hosts_at(postgres.new_database(), write_study(tmp_path))
    server.open_waiting_room()
    browser = enrol(server)
    begin = step({"type": "begin"}, browser.reply["head"])
    postgres.crash()
    try:
        requests = [
            {"op": op, "token": browser.token, "steps": [begin]} for op in ("act", "ahead", "withdraw")
        ]
        assert {server.answer_here(each)["status"] for each in [*requests, {"op": "open"}]} == {"unavailable"}
    finally:
        postgres.start()
    assert send(server, browser, begin)["view"]["task"]["generation"] == 1


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres://study:hunter2@127.0.0.1:{port}/study", "cannot be opened: .*refused"),
        ("mysql://study:hunter2@127.0.0.1:{port}/study", "must have the form"),
        ("hunter2", "must have the form"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgres, url, cause):
    with pytest.raises(UserError, match=cause) as caught:
        Database(url.format(port=free_port()))
    assert "hunter2" not in str(caught.value)


def test_a_moved_study_exports_the_same_and_goes_on(postgres, host, hosts_at, evostudy, tmp_path):
    path, url = write_study(tmp_path), postgres.new_database()
    old = host(path)
    finisher, midway, leaver = finish_periods(enrol(old)), enrol(old), enrol(old)
    midway.act({"type": "begin"})
    old.answer_here({"op": "withdraw", "token": leaver.token})
    result = evostudy("move", path, "--data", tmp_path / "data", env=os.environ | {"DATABASE_URL": url})
    assert "verified 2 participants" in result.stdout

    (new,) = hosts_at(url, path)
    assert export(new, tmp_path / "new") == export(old, tmp_path / "old")
    assert arrive(new, finisher.token).view == finisher.view
    assert arrive(new, leaver.token).view["notice"] == "withdrawn"
    assert arrive(new, midway.token).act(NEXT) == midway.act(NEXT)

    before = whole_log(new)
    with pytest.raises(UserError, match="nothing was moved; give an empty database"):
        copy_study(old.database, new.database)
    assert whole_log(new) == before


def test_a_copy_that_differs_is_not_kept(postgres, host, tmp_path):
    old = host(write_study(tmp_path))
    enrol(old)
    with closing(Database(postgres.new_database())) as target:
        with target.write() as log:
            log.connection.exec_driver_sql("ALTER TABLE participants ALTER enrolled_at TYPE real")
        with pytest.raises(UserError, match="copy of `participants` differs"):
            copy_study(old.database, target)
        with target.read() as log:
            assert log.events("study") == []
