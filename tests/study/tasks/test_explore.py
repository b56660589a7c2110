import base64
import csv
import io
from functools import partial

import numpy as np
import pytest

from evostudy.common.errors import UserError
from evostudy.common.pictures import decode
from evostudy.common.sections import Plot, Table
from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.study.export import Export
from evostudy.study.file.reading import load_study
from evostudy.study.participant import public_id, replay
from evostudy.study.pilot import Browser, run_pilot

SHORT = [
    "task.initial=40",
    "task.samples=70",
    "task.batch=12",
    "practice=false",
    "questionnaires={}",
    "seed=1",
]


@pytest.fixture
def short_study(host):
    return partial(host, "exploration", *SHORT)


def sender(host):
    return lambda request: host.answer(request, is_local=True).finish()


class Explorer:
    def __init__(self, host):
        self.browser = Browser(sender(host), token="t" * 32)
        self.send("consent")
        self.send("continue")
        self.send("begin")

    @property
    def view(self):
        return self.browser.view["task"]

    @property
    def features(self):
        return np.frombuffer(base64.b64decode(self.view["features"]), "<f4").reshape(-1, 5)

    def send(self, kind, **fields):
        self.browser.act({"type": kind, **fields})
        return self.browser.reply["status"]

    def shown(self, part="gallery"):
        return [tile["sample"] for tile in self.view[part]]

    def run_out(self):
        self.send("resume")
        while self.view["count"] < self.view["budget"]:
            assert self.send("advance", running_seconds=2) == "ok"


def exported(host, folder, name):
    Export(host.study, host.database).write(folder)
    return list(csv.DictReader(io.StringIO((folder / name).read_text("utf-8-sig"))))


def test_both_conditions_start_alike_and_get_the_same_budget_and_pace(short_study):
    person, starts, ends = Explorer(short_study()), [], []
    for _ in range(2):
        starts.append({key: value for key, value in person.view.items() if key not in ("goal", "score")})
        person.run_out()
        ends.append(person.view["count"])
        person.send("finish")
        person.send("begin")
    assert starts[0] == starts[1]
    assert ends == [70, 70]


def test_a_change_of_region_relabels_what_was_found_without_measuring_again(short_study, monkeypatch):
    person = Explorer(short_study())
    before = person.features
    monkeypatch.setattr("evostudy.study.tasks.explore.task.measure", None)
    person.send("steer", ranges={"volume": [0.2, 0.8], "contrast": [0.2, 0.5]})
    expected = np.flatnonzero((before[:, 0] >= 0.2) & (before[:, 0] <= 0.8) & (before[:, 3] >= 0.2))
    assert sorted(person.shown()) == expected[-20:].tolist() != []
    np.testing.assert_array_equal(person.features, before)


def test_opening_the_sliders_wide_wins_nothing(short_study, tmp_path):
    host = short_study(
        "conditions={nra: {policy: nra}}", "design=single", "task.goal_regions=[{volume: [0.3, 0.7]}]"
    )
    person = Explorer(host)
    person.send("steer", ranges={"volume": [0, 1]})
    person.run_out()
    volume, shown_score = person.features[:, 0], person.view["score"]
    in_goal = (volume >= 0.3) & (volume <= 0.7)
    person.send("finish")
    (row,) = exported(host, tmp_path / "export", "measures.csv")
    assert float(row["own_acceptance"]) == 1
    assert float(row["acceptance"]) == pytest.approx(in_goal[40:].mean()) != 1
    assert float(row["seconds_per_inlier"]) == pytest.approx(3 * 2 / in_goal[40:].sum())
    assert (
        0 < int(row["constrained_diversity"]) == shown_score <= in_goal.sum() < int(row["global_diversity"])
    )


def test_every_change_of_region_is_exported(short_study, tmp_path):
    host = short_study("conditions={nrab: {}}", "design=single", "task.goal_regions=[]")
    person = Explorer(host)
    person.send("steer", ranges={"contrast": [0.1, 0.2], "volume": [0, 0.5]})
    person.run_out()
    person.send("steer", ranges={})
    person.send("finish")
    events = exported(host, tmp_path / "export", "events.csv")
    changes = [(row["samples"], row["region"]) for row in events if row["kind"] == "steer"]
    assert changes == [("40", "volume=0:0.5,contrast=0.1:0.2"), ("70", "all")]
    assert exported(host, tmp_path / "export", "measures.csv")[0]["region_changes"] == "2"


def test_the_search_waits_while_paused_and_cannot_be_cut_short_or_overrun(short_study):
    person = Explorer(short_study())
    assert person.send("advance", running_seconds=2) == "refused"
    assert person.send("finish") == "refused"
    assert person.send("inspect", sample=40) == "refused"
    assert person.send("steer", ranges={"volume": [0.7, 0.6]}) == "refused"
    person.run_out()
    assert person.send("advance", running_seconds=2) == "refused"
    assert person.view["count"] == 70


def test_new_patterns_replace_the_oldest_in_place_and_pages_reach_every_inlier(short_study):
    person = Explorer(short_study())
    before = person.shown()
    person.send("resume")
    person.send("advance", running_seconds=2)
    assert sum(old == new for old, new in zip(before, person.shown(), strict=True)) == 20 - 12
    seen = person.shown()
    while person.view["paging"]["older"] is not None:
        person.send("browse", sample=person.view["paging"]["older"])
        seen += person.shown()
    assert sorted(seen) == list(range(52))
    for _ in range(2):
        person.send("browse", sample=person.view["paging"]["newer"])
    assert person.view["paging"]["is_live"]


def test_a_pattern_shows_the_parameters_that_grow_it_and_its_growth(short_study):
    person = Explorer(short_study())
    person.send("inspect", sample=5)
    detail = person.view["detail"]
    names, values = zip(*detail["parameters"], strict=True)
    assert names == Lenia.gene_names
    assert Lenia().render_files(np.array([values], np.float32)) == [detail["picture"]]
    last_frame = decode(detail["growth"])[:, -128:].astype(int)
    assert decode(detail["growth"]).shape[1] > 20 * 128
    assert abs(last_frame - decode(detail["picture"])).mean() < 5


def test_the_log_alone_rebuilds_the_search_and_a_reload_resumes_it(short_study, monkeypatch):
    host = short_study("task.medium=gray_scott")
    person = Explorer(host)
    person.send("steer", ranges={"volume": [0.5, 1]})
    person.send("favourite", sample=3)
    person.run_out()
    monkeypatch.setattr(GrayScott, "simulate", None)
    with host.database.read() as log:
        state = replay(host.study, log.events(public_id("t" * 32))).blocks["period 1"]
    np.testing.assert_array_equal(state["history"]["features"], person.features)
    assert (state["favourites"], state["region"]) == ([3], {"volume": [0.5, 1]})
    assert Browser(sender(host), token="t" * 32).view == person.browser.view


def test_a_pilot_on_biomorphs_with_practice_gives_the_report_its_section(short_study, tmp_path):
    host = short_study(
        "task.medium=biomorph",
        "task.goal_regions=[{volume: [0.1, 0.2]}]",
        "practice={initial: 20, samples: 30}",
    )
    assert run_pilot(host.study, sender(host), count=2, seed=0) == 2
    export = Export(host.study, host.database, simulated=True)
    export.write(tmp_path / "export", for_report=True)
    (section,) = export.sections()
    means = next(block for block in section.blocks if isinstance(block, Table)).rows
    curves = next(block for block in section.blocks if isinstance(block, Plot)).rows
    for row in means:
        ends = [one for one in curves if (one["Condition"], one["Samples"]) == (row["Condition"], 70)]
        assert row["Constrained diversity"] == np.mean([one["Constrained diversity"] for one in ends]) > 0
    assert {row["Condition"] for row in means} == {"nra", "nrab"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("task.medium=stylegan", "bounded parameters"),
        ("task.samples=100", "must be larger"),
        ("task.goal_regions=[{volume: [60, 70]}]", "between 0 and 1"),
    ],
)
def test_options_that_cannot_work_are_refused_when_the_file_is_checked(setting, message):
    with pytest.raises(UserError, match=message):
        load_study("exploration", [setting])
