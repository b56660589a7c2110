import pytest

from evostudy.study import lineage, monitoring, oversight
from tests.studies import NEXT, enrol, finish_periods, play_period, send, step, write_study


@pytest.fixture
def study(host, tmp_path):
    return host(write_study(tmp_path))


def look(study, stopwatch):
    with study.database.read() as log:
        return stopwatch.times(log, monitoring.people(log, ["real"]))


def test_the_flow_counts_each_person_once_by_arm_step_and_standing(study):
    people = [enrol(study) for _ in range(4)]
    enrol(study, preview="")
    finish_periods(people[0])
    play_period(people[1])
    ids = [person.view["participant"] for person in people]
    oversight.exclude(study.database, ids[2], "a test")
    with study.database.write() as log:
        log.connection.exec_driver_sql("UPDATE participants SET expires_at = 0 WHERE id = ?", (ids[3],))
        arm = {row.id: row.sequence for row in log.participants()}
        flow = monitoring.flow(monitoring.people(log, ["real"]))
    places = [("end", "finished"), ("period 2", "active"), ("period 1", "excluded"), ("period 1", "idle")]
    assert flow == {(arm[id], *place): 1 for id, place in zip(ids, places, strict=True)}


def test_a_step_is_timed_once_completed_and_each_event_counts_once(study):
    person, stopwatch = enrol(study), monitoring.Stopwatch(study.study)
    head = person.reply["head"]
    actions = [{"type": "begin"}, {"type": "stop", "selected": [0]}, {"type": "choose", "pick": 0}]
    for action, wait in zip(actions, [100, 200, 700], strict=True):
        assert "period 1" not in look(study, stopwatch).seconds
        head = send(study, person, step(action, head) | {"wait_ms": wait, "think_ms": 2000})["head"]
    times = look(study, stopwatch)
    assert times == look(study, stopwatch) == look(study, monitoring.Stopwatch(study.study))
    assert times.seconds == {"period 1": [pytest.approx(7)]}
    assert times.waits_by_step == {"period 1": [100, 200, 700]}
    with study.database.read() as log:
        first = study.study.sequences[log.participants()[0].sequence][0]
    assert times.waits_by_condition == {first: [100, 200, 700]}

    oversight.withdraw(study.database, person.view["participant"], "real")
    assert look(study, stopwatch) == monitoring.Times(0, {}, {}, {})


def test_a_long_log_is_read_over_several_looks(study, monkeypatch):
    monkeypatch.setattr(monitoring, "EVENTS_PER_LOOK", 2)
    for _ in range(5):
        enrol(study)
    stopwatch = monitoring.Stopwatch(study.study)
    assert [look(study, stopwatch).people for _ in range(4)] == [2, 4, 5, 5]


def test_each_kept_picture_descends_from_the_picks_that_the_log_names(study):
    person = enrol(study)
    person.act({"type": "begin"})
    person.act(NEXT)
    person.act({"type": "stop", "selected": list(range(6))})
    id = person.view["participant"]
    with study.database.read() as log:
        events = log.events(id)
        first, second = lineage.rounds(events, "period 1", lineage.picture_ids(log, id))
    bred = events[2].data["outcome"]
    assert [kept.id for kept in first] == events[2].data["kept"]
    assert [[NEXT["selected"][place] for place in kept.parents] for kept in second] == bred["parents"]
    assert [kept.origin for kept in second] == bred["origins"]
    assert any(kept.parents for kept in second)
