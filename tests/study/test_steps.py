"""Each step counts once, whatever the network and the person do."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.study import oversight
from tests.studies import (
    NEXT,
    SMALL,
    arrive,
    enrol,
    export,
    finish_periods,
    play_period,
    send,
    step,
    whole_log,
    write_study,
)

COMMENT = {"after": [{"id": "comment", "type": "text", "text": "Anything else?", "max_length": 50}]}


@pytest.fixture
def server(host, tmp_path):
    return host(write_study(tmp_path, questionnaires=COMMENT))


@pytest.fixture
def browser(server):
    browser = enrol(server)
    browser.act({"type": "begin"})
    return browser


def test_a_step_sent_eight_times_at_once_counts_once(server, browser):
    repeated = step(NEXT, browser.reply["head"])
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: send(server, browser, repeated), range(8)))
    assert {(reply["status"], reply["view"]["task"]["generation"]) for reply in replies} == {("ok", 2)}


def test_consent_sent_many_times_at_once_takes_one_place(server):
    browser, consent = arrive(server), step({"type": "consent"}, "")
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: send(server, browser, consent), range(8)))
    assert len({reply["view"]["participant"] for reply in replies}) == 1
    assert len(whole_log(server)[2]) == 1


def test_a_tab_that_fell_behind_changes_nothing_and_gets_the_current_view(server, browser):
    late = step(NEXT | {"selected": [0]}, browser.reply["head"])
    browser.act(NEXT)
    before = whole_log(server)
    reply = send(server, browser, late, step(NEXT, late["id"]))
    assert (reply["status"], reply["view"]) == ("stale", browser.reply["view"])
    assert whole_log(server) == before


@pytest.mark.parametrize(
    "action",
    [
        NEXT | {"selected": []},
        NEXT | {"selected": [6]},
        NEXT | {"selected": [-1]},
        NEXT | {"selected": [1, 1]},
        NEXT | {"selected": ["1"]},
        NEXT | {"mutation": 1.5},
        NEXT | {"mutation": float("nan")},
        NEXT | {"foreigners": 6},
        NEXT | {"condition": "blend"},
        {"type": "stop", "selected": []},
        {"type": "choose", "pick": 0},
        {"type": "begin"},
        {"type": "leave"},
        {"type": "consent"},
        {"type": "answer", "answers": {}},
        {"type": ["next"]},
        {},
    ],
    ids=str,
)
def test_an_action_out_of_range_or_out_of_turn_is_refused(server, browser, action):
    before = whole_log(server)
    assert send(server, browser, step(action, browser.reply["head"]))["status"] == "refused"
    assert whole_log(server) == before


@pytest.mark.parametrize(
    "answers",
    [
        {"comment": "x" * 51},
        {"comment": "x" * 2_000_000},
        {"comment": "\ud83d"},
        {"comment": 3},
        {"other": "a"},
    ],
)
def test_oversized_or_misshapen_text_is_refused(server, answers):
    browser = finish_periods(enrol(server))
    before = whole_log(server)
    assert (
        send(server, browser, step({"type": "answer", "answers": answers}, browser.reply["head"]))["status"]
        == "refused"
    )
    assert whole_log(server) == before


@pytest.mark.parametrize("op", ["act", "ahead", "withdraw"])
def test_a_forged_token_changes_and_learns_nothing(server, browser, op):
    before, public = whole_log(server), browser.view["participant"]
    for token in ["f" * 43, public, public * 3, None, 7, "' OR 1=1 --" * 4]:
        reply = server.answer_here({"op": op, "token": token, "steps": [step(NEXT, browser.reply["head"])]})
        assert reply["status"] in ("refused", "invalid")
        assert reply.get("view", {"kind": "consent"})["kind"] == "consent"
    assert whole_log(server) == before


def test_the_token_is_stored_only_as_a_hash(server, browser, tmp_path):
    assert not any(browser.token.encode() in path.read_bytes() for path in (tmp_path / "data").iterdir())


def test_the_last_generation_cannot_be_passed(server, browser):
    for _ in range(4):
        browser.act(NEXT)
    assert (browser.reply["status"], browser.view["task"]["generation"]) == ("refused", 4)


def test_deleting_the_snapshots_gives_the_same_views_at_every_step(server):
    browser = enrol(server)
    period = [{"type": "begin"}, NEXT, {"type": "stop", "selected": [2]}, {"type": "choose", "pick": 1}]
    for action in [*period, *period, {"type": "answer", "answers": {"comment": "fine"}}]:
        seen = browser.act(action)
        with server.database.write() as log:
            assert log.connection.exec_driver_sql("DELETE FROM snapshots").rowcount == 1
        assert arrive(server, browser.token).view == seen
    assert seen["kind"] == "end"


def test_a_finished_person_sees_their_code_again_even_when_the_study_is_full(host, tmp_path):
    path = write_study(tmp_path, quota=1)
    browser = finish_periods(enrol(host(path)))
    assert arrive(host(path), browser.token).view["code"] == browser.view["code"] != ""


def test_the_browser_is_never_told_a_conditions_name(host, tmp_path):
    server, replies = host(write_study(tmp_path, questionnaires={"after": ["styleie"]})), []
    browser = enrol(server)
    answer = server.answer_here
    browser._send = lambda request: replies.append(answer(request)) or replies[-1]
    finish_periods(browser)
    said = json.dumps([reply["view"] for reply in replies])
    assert "success.2" in said
    assert not any(word in said for word in ("dawkins", "blend", "variations", '"AB"', '"BA"'))


@pytest.mark.parametrize(("start", "is_same"), [("matched", True), ("fresh", False)])
def test_start_decides_whether_both_periods_begin_with_the_same_pictures(host, tmp_path, start, is_same):
    browser, firsts = enrol(host(write_study(tmp_path, start=start))), []
    for _ in range(2):
        firsts.append(set(browser.act({"type": "begin"})["task"]["pictures"]))
        browser.act({"type": "stop", "selected": [0]})
        browser.act({"type": "choose", "pick": 0})
    assert (firsts[0] == firsts[1]) == is_same


def test_practice_has_its_own_target_and_no_row(host, tmp_path):
    server = host(write_study(tmp_path, practice=True, task=SMALL["task"] | {"targets": 2}))
    browser, targets = enrol(server), set()
    while browser.view["kind"] == "intro":
        targets.add(browser.act({"type": "begin"})["task"]["target"])
        for action in (NEXT, {"type": "stop", "selected": []}, {"type": "choose", "pick": 0}):
            browser.act(action)
    assert len(targets) == 3
    assert [row["period"] for row in export(server, tmp_path / "out")["measures"]] == ["1", "2"]


def test_rendering_ahead_changes_neither_pictures_nor_log(host):
    def run(data, guesses):
        server = host("demo", "seed=5", "practice=false", "instructions=[]", "targets=1", data=data)
        browser, seen = arrive(server, "t" * 32), []
        browser.act({"type": "consent"})
        for action in [
            {"type": "begin"},
            NEXT,
            NEXT,
            {"type": "stop", "selected": [3]},
            {"type": "choose", "pick": 2},
        ] * 2:
            drafts = [NEXT | {"selected": [1]}, action] if guesses else []
            for draft in drafts:
                server.answer_here(
                    {"op": "ahead", "token": browser.token, "steps": [step(draft, browser.reply["head"])]}
                )
            seen.append(browser.act(action))
        with server.database.read() as log:
            return seen, repr(
                [(event.kind, event.data | {"wait_ms": 0}) for event in log.events(seen[0]["participant"])]
            )

    assert run("with", guesses=True) == run("without", guesses=False)


def test_pictures_rendered_ahead_are_not_sent_again(server, browser):
    request = {"token": browser.token, "steps": [step(NEXT, browser.reply["head"])]}
    ahead = server.answer_here({"op": "ahead", **request})["pictures"]
    reply = server.answer_here({"op": "act", "have": list(ahead), **request})
    shown = {picture["$picture"] for picture in reply["view"]["task"]["pictures"]}
    assert shown == ahead.keys()
    assert not shown & reply["pictures"].keys()


def test_a_changed_design_is_refused_with_the_difference(host, tmp_path):
    path = write_study(tmp_path)
    host(path, "generations=9")
    enrol(host(path))
    with pytest.raises(UserError, match=r"conditions\.dawkins\.generations: 4 -> 9"):
        host(path, "generations=9")
    with pytest.raises(UserError, match="order of conditions"):
        host(write_study(tmp_path, conditions=dict(reversed(SMALL["conditions"].items()))))


def test_a_replaced_target_file_is_refused(host, tmp_path):
    path = write_study(tmp_path, task=SMALL["task"] | {"targets": "target.png"})
    Image.new("RGB", (64, 64), "red").save(tmp_path / "target.png")
    enrol(host(path))
    Image.new("RGB", (64, 64), "blue").save(tmp_path / "target.png")
    with pytest.raises(UserError, match="contents differ"):
        host(path)


def test_wording_quota_and_plan_may_change_and_are_recorded(host, tmp_path):
    browser = enrol(host(write_study(tmp_path, quota=2)))
    changed = {
        "quota": 4,
        "task": SMALL["task"] | {"goal": "A tree."},
        "analysis": {"primary": "generation_ratio"},
    }
    server = host(write_study(tmp_path, **changed))
    assert play_period(arrive(server, browser.token))["period"] == 2
    export(server, tmp_path / "out")
    (amendment,) = json.loads((tmp_path / "out" / "study.json").read_text())["amendments"]
    assert sorted(amendment["changes"]) == [
        'analysis.primary: (not set) -> "generation_ratio"',
        "quota: 2 -> 4",
        'task.goal: (not set) -> "A tree."',
    ]


def test_discarding_pilots_frees_the_design(host, tmp_path):
    path = write_study(tmp_path)
    server = host(path)
    enrol(server, pilot="")
    with pytest.raises(UserError, match="--discard-trials"):
        host(path, "generations=9")
    oversight.discard_trials(server.database)
    assert enrol(host(path, "generations=9")).view["kind"] == "intro"


def test_withdrawal_leaves_only_a_count_and_a_resend_does_not_undo_it(server, tmp_path):
    browser = finish_periods(enrol(server))
    public = browser.view["participant"]
    browser.act({"type": "answer", "answers": {"comment": "my secret remark"}})
    export(server, tmp_path / "out")
    assert server.answer_here({"op": "withdraw", "token": browser.token})["view"]["notice"] == "withdrawn"
    assert send(server, browser, step({"type": "consent"}, ""))["view"]["notice"] == "withdrawn"
    export(server, tmp_path / "out")
    left = [path for folder in ("data", "out") for path in (tmp_path / folder).rglob("*") if path.is_file()]
    for trace in (b"my secret remark", public.encode()):
        assert not [path for path in left if trace in path.read_bytes() + path.name.encode()]
    assert json.loads((tmp_path / "out" / "study.json").read_text())["withdrawn"] == 1


def test_declining_is_counted_once_and_enrols_nobody(server, tmp_path):
    browser = arrive(server)
    for _ in range(2):
        assert server.answer_here({"op": "decline", "token": browser.token})["view"]["notice"] == "declined"
    assert export(server, tmp_path / "out")["participants"] == []
    assert json.loads((tmp_path / "out" / "study.json").read_text())["declined"] == 1
