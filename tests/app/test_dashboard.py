import json

import pytest

from evostudy.study import oversight
from evostudy.study.durability import Durability, Unavailable
from tests.overseeing import Experimenter, asking_study, served, take_part
from tests.studies import arrive, enrol, finish_periods, play_period, whole_log, write_study

FUN = [(1, 4), (2, 3), (2, 5), (3, 3), (1, 2), (5, 1)]
LINK = {"PROLIFIC_PID": "newcomer", "STUDY_ID": "s", "SESSION_ID": "t"}


class FailingMirror(Durability):
    def wait_for_erasure(self, participant):
        raise Unavailable

    def wait_for_all(self):
        raise Unavailable

    def health(self):
        return {"State": "Failing <for now>"}


@pytest.fixture
def study(host, tmp_path):
    return host(asking_study(tmp_path))


@pytest.fixture
def owner(study):
    with served(study) as url:
        yield Experimenter(url, study)


def is_revealed(study):
    with study.database.read() as log:
        return oversight.first_reveal(log) is not None


def test_outcomes_arms_and_methods_stay_hidden_until_a_logged_reveal(study, owner):
    ids = [take_part(study, f"p{n}", fun=fun) for n, fun in enumerate(FUN[:4])]
    card, results = owner.use("Find", ids[0])["person"], owner.use("Results", "real")
    assert "baker" in card and "<image" in card
    for giveaway in [
        "dawkins",
        "blend",
        ">AB<",
        ">BA<",
        "<line",
        "mutation",
        "a late remark",
        "Total generations",
    ]:
        assert giveaway not in card
    assert "±" not in str(results)
    assert {row[1] for row in owner.use("People", "real", "")["people"]["data"]} == {"hidden"}
    owner.use("Reveal outcomes", "trials")
    assert not is_revealed(study)

    outcomes = owner.use("Reveal outcomes", "real")["outcomes"]
    assert is_revealed(study)
    assert outcomes["headers"] == ["Outcome", "dawkins", "blend"]
    assert ["fun (primary)", "2.00 ± 0.82 (4)", "3.75 ± 0.96 (4)"] in outcomes["data"]
    card = owner.use("Find", ids[0])["person"]
    assert all(shown in card for shown in ["dawkins", "<line", "a late remark", "Total generations"])
    assert "revealed through the dashboard" in str(owner.use("Recruiting")["record"])


def test_previews_show_everything_and_reveal_nothing(study, owner):
    take_part(study, "ada")
    preview = enrol(study, preview="", arm="BA")
    preview.act({"type": "answer", "answers": {"job": "tester"}})
    id = finish_periods(preview).view["participant"]
    assert [row[:2] for row in owner.use("People", "trials", "")["people"]["data"]] == [[id, "BA"]]
    assert "Period 1: blend" in owner.use("Find", id)["person"]
    assert ["Total generations", "2.00 (1)", "2.00 (1)"] in owner.use("Results", "trials")["outcomes"]["data"]
    assert json.loads(owner.download("export", "trials").read("export/study.json"))["simulated"]
    assert not is_revealed(study)


def test_a_download_is_a_reveal_and_the_report_flags_what_was_decided_after_it(study, owner, host, tmp_path):
    ids = [take_part(study, f"p{n}", fun=fun) for n, fun in enumerate([*FUN, (3, 1), (4, 4)])]
    owner.use("Exclude", "real", ids[6], "Did not look")
    owner.download("export")
    assert is_revealed(study)
    owner.use("Exclude", "real", ids[5], "Spoils the result")

    restarted = host(asking_study(tmp_path, analysis={"primary": "fun", "alpha": 0.1}))
    with served(restarted) as url:
        archive = Experimenter(url, restarted).download("report")
    results, page = (
        json.loads(archive.read("report/results.json")),
        archive.read("report/report.html").decode(),
    )
    planned = results["as_planned_at_reveal"]
    assert (planned["plan_changes"], planned["late_exclusions"]) == (["alpha"], 1)
    assert "After the outcomes had been seen" in " ".join(results["finding"]["cautions"])
    assert all(text in page for text in ["Before outcomes were seen", "Spoils the result", "analysis.alpha"])

    def contrast(people):
        # The mean of the two arms' mean differences, which is the treatment effect of an AB/BA design.
        with study.database.read() as log:
            arms = {row.id: row.sequence for row in log.participants()}
        differences = dict(zip(ids, [a - b for a, b in [*FUN, (3, 1), (4, 4)]], strict=True))
        by_arm = [[differences[id] for id in people if arms[id] == arm] for arm in ("AB", "BA")]
        return sum(sum(each) / len(each) for each in by_arm) / 2

    kept = [*ids[:5], ids[7]]
    assert results["outcomes"]["fun"]["main"]["test"]["estimate"] == pytest.approx(contrast(kept))
    assert planned["main"]["test"]["estimate"] == pytest.approx(contrast([*kept, ids[5]]))


def test_free_play_shows_each_go_as_a_step(host, tmp_path):
    study = host(write_study(tmp_path, design="free"))
    player = enrol(study)
    player.act({"type": "play", "condition": "blend"})
    play_period(player, generations=3)
    player.act({"type": "play", "condition": "dawkins"})
    with served(study) as url:
        owner = Experimenter(url, study)
        assert ["Period 2", "1 active"] in owner.use("Overview", "real")["flow"]["data"]
        assert ["Total generations", "–", "3.00 (1)"] in owner.use("Reveal outcomes", "real")["outcomes"][
            "data"
        ]


def test_pausing_and_closing_turn_away_newcomers_alone(study, owner):
    under_way = enrol(study, **LINK | {"PROLIFIC_PID": "early"})
    for button, notice in [("Pause", "paused"), ("Close", "closed")]:
        assert f"Recruiting is {notice}" in owner.use(button)["admission"]
        assert arrive(study, **LINK).view["notice"] == notice
    assert under_way.act({"type": "answer", "answers": {"job": "cook"}})["kind"] == "intro"
    owner.use("Open")
    assert arrive(study, **LINK).view["kind"] == "consent"


def test_decisions_need_a_reason_or_a_tick_and_say_when_the_mirror_lacks_them(study, owner):
    id = take_part(study, "ada")
    before = whole_log(study)
    assert "Give a reason" in owner.use("Exclude", "real", id, " ")["person-message"]
    assert "Tick the box" in owner.use("Erase", "real", id, False)["person-message"]
    assert "Nobody has" in owner.use("Find", "<b>")["person-message"]
    assert whole_log(study) == before

    study.durability = FailingMirror()
    assert "Failing &lt;for now&gt;" in owner.use("Overview", "real")["storage"]
    assert "not yet in the bucket" in owner.use("Exclude", "real", id, "A bot")["person-message"]
    assert "not yet in the bucket" in owner.use("Erase", "real", id, True)["person-message"]
    assert id not in str(whole_log(study))
    assert "has withdrawn" in owner.use("Find", "ada")["person-message"]
