import json
import time

import numpy as np
import pytest

from evostudy.common.errors import UserError
from evostudy.common.sections import PairedTests, Paragraph, Pictures, Table
from evostudy.engine.media.biomorph import Biomorph
from evostudy.study import oversight
from evostudy.study.export import Export
from evostudy.study.pilot import Browser, run_pilot
from tests.serving import read_csv

RADIUS = np.array([6] * 8 + [2])
GENES = [f"gene_{name}" for name in Biomorph.gene_names]
SHORT = ("coverage=0.05", "figures=4", "ahead=8", "practice=false", "groups.size=2")
HOUR = 3600


class Lab:
    """The built-in study, served in this process."""

    def __init__(self, host, folder):
        self.host, self.study, self.folder = host, host.study, folder

    def send(self, message):
        return json.loads(json.dumps(self.host.answer(message, is_local=True).finish()))

    def arrive(self, token=None):
        return Browser(self.send, token=token)

    def trained_person(self):
        person = self.arrive()
        start_block(person)
        finish_block(person)
        return person

    def export(self, name, **options):
        export = Export(self.study, self.host.database, **options)
        export.write(self.folder / "out", for_report=True)
        self.sections = {section.title: section.blocks for section in export.sections()}
        return read_csv(self.folder / "out" / name)


@pytest.fixture
def open_lab(host, tmp_path):
    return lambda *settings: Lab(host("biomorphs", *SHORT, *settings), tmp_path)


@pytest.fixture
def hours_pass(monkeypatch):
    def advance(hours):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + hours * HOUR)

    return advance


def start_block(person):
    while person.view["kind"] != "task":
        person.act({"type": {"consent": "consent", "intro": "begin"}.get(person.view["kind"], "continue")})
        assert person.reply["status"] == "ok", person.reply


def answer(person, verdict, figure=None):
    figure = person.view["task"]["current"] if figure is None else figure
    person.act(
        {"type": "judge", "figure": figure, "verdict": verdict, "reaction_ms": 400, "answered_by": "key"}
    )
    return figure


def finish_block(person, verdict="reject"):
    while person.view["task"]["current"] is not None:
        answer(person, verdict)
    person.act({"type": "finish"})


def genes(events, **where):
    rows = [row for row in events if all(row[key] == value for key, value in where.items())]
    return np.array([[row[gene] for gene in GENES] for row in rows if row["kind"] == "judge"], int)


def covered(points, detectors):
    return (np.abs(points[:, None] - detectors) <= RADIUS).all(axis=2).any(axis=1)


def test_the_first_view_foretells_every_figure_and_none_lies_in_an_earlier_rejection(open_lab):
    lab = open_lab("coverage=0.5", "ahead=120")
    person, rng = lab.arrive(), np.random.default_rng(0)
    start_block(person)
    first, rejected, skipped = person.view["task"], set(), 0
    for figure, picture in zip(first["figures"], first["pictures"], strict=True):
        if any(by in rejected and hidden == figure for by, hidden in first["hides"]):
            skipped += 1
            continue
        view = person.view["task"]
        assert (view["current"], view["pictures"][view["figures"].index(figure)]) == (figure, picture)
        answer(person, verdict := "reject" if rng.random() < 0.8 else "accept")
        rejected |= {figure} if verdict == "reject" else set()
    assert skipped > 5
    rows = [row for row in lab.export("events.csv") if row["kind"] == "judge"]
    shown, rejections = genes(rows), np.array([row["verdict"] == "reject" for row in rows])
    for index in range(len(shown)):
        assert not covered(shown[[index]], shown[:index][rejections[:index]]).any()
    sample = Biomorph().sample(40_000, rng)
    assert float(rows[-1]["coverage"]) == pytest.approx(covered(sample, shown[rejections]).mean(), abs=0.012)


def test_undo_brings_back_the_figure_the_coverage_and_what_the_rejection_hid(open_lab):
    lab = open_lab("radius=12", "coverage=0.95")
    person = lab.arrive()
    start_block(person)
    answer(person, "accept")
    figure = answer(person, "reject")
    assert person.view["task"]["coverages"][-1] > 0.05
    person.act({"type": "undo", "figure": figure})
    assert (person.view["task"]["current"], person.view["task"]["coverages"][-1]) == (figure, 0)
    assert [answer(person, "accept") for _ in range(7)] == list(range(1, 8))


def test_an_answer_to_another_figure_an_empty_undo_and_an_early_finish_are_refused(open_lab):
    person = open_lab().arrive()
    start_block(person)
    before = person.reply["number"], person.view
    for refuse in (
        lambda: answer(person, "reject", figure=1),
        lambda: answer(person, "reject", figure=10**9),
        lambda: person.act({"type": "undo", "figure": 0}),
        lambda: person.act({"type": "finish"}),
    ):
        refuse()
        assert person.reply["status"] == "refused"
        assert (person.reply["number"], person.view) == before


def test_training_ends_at_the_limit_for_someone_who_rejects_nothing(open_lab):
    lab = open_lab("figure_limit=12")
    person = lab.arrive()
    start_block(person)
    finish_block(person, "accept")
    (row,) = lab.export("participants.csv")
    assert (row["visit1_figures"], row["visit1_coverage"], row["status"]) == ("12", "0.0", "waiting")


def test_each_stream_passes_its_own_filter_and_is_measured_as_it_was_answered(open_lab, hours_pass):
    lab = open_lab("coverage=0.2", "figures=25")
    person, partner = lab.trained_person(), lab.trained_person()
    hours_pass(49)
    start_block(person)
    assert not any(name in str(person.reply["view"]["task"]) for name in ("unfiltered", "own", "group"))
    for turn in range(75):
        answer(person, "reject" if turn % 3 == 0 else "accept")
    person.act({"type": "finish"})
    me, events = person.view["participant"], lab.export("events.csv")
    own, other = (
        genes(events, participant=each.view["participant"], step="visit 1") for each in (person, partner)
    )
    shown = {name: genes(events, condition=name) for name in lab.study.conditions}
    assert not covered(shown["own"], own).any()
    assert not covered(shown["group"], np.concatenate([own, other])).any()
    assert covered(np.concatenate([shown["unfiltered"], shown["own"]]), other).any()
    order = [row["condition"] for row in events if row["kind"] == "judge" and row["step"] == "period 1"]
    assert sum(map(str.__ne__, order, order[1:])) > 25
    rows = lab.export("measures.csv")
    assert [(row["participant"], row["condition"], row["filter_members"]) for row in rows] == [
        (me, "unfiltered", "0"),
        (me, "own", "1"),
        (me, "group", "2"),
    ]
    for row in rows:
        assert float(row["rejection_rate"]) == order[::3].count(row["condition"]) / 25
        assert float(row["gene_extremity"]) == pytest.approx(np.abs(shown[row["condition"]][:, :8]).mean())


def test_the_second_visit_waits_for_the_gap_and_a_short_group_waits_longer(open_lab, hours_pass):
    lab = open_lab()
    full, _, alone = (lab.trained_person() for _ in range(3))
    start_block(lab.arrive())

    def may_return(person):
        person.act({"type": "continue"})
        return person.reply["status"] == "ok"

    hours_pass(47)
    assert not may_return(full)
    assert sorted(row["status"] for row in lab.export("participants.csv")) == ["idle"] + ["waiting"] * 3
    hours_pass(2)
    assert may_return(full) and not may_return(alone)
    hours_pass(24)
    assert may_return(alone)
    latecomer = lab.trained_person()
    start_block(alone)
    finish_block(alone)
    assert lab.export("measures.csv")[-1]["filter_members"] == "1"
    groups = {row["participant"]: row["group"] for row in lab.export("participants.csv")}
    assert [groups[person.view["participant"]] for person in (full, alone, latecomer)] == ["1", "2", "3"]


def test_a_withdrawn_members_detectors_leave_the_groups_filter(open_lab, hours_pass):
    lab = open_lab()
    person, partner = lab.trained_person(), lab.trained_person()
    oversight.withdraw(lab.host.database, partner.view["participant"], "real")
    hours_pass(49)
    start_block(person)
    finish_block(person)
    _, own, group = lab.export("measures.csv")
    assert (group["filter_members"], group["coverage"]) == ("1", own["coverage"])


def test_a_group_without_consensus_is_tested_on_the_other_streams_and_the_report_says_why(
    open_lab, hours_pass
):
    lab = open_lab("radius=18", "groups.size=1")
    person = lab.trained_person()
    hours_pass(49)
    start_block(person)
    finish_block(person)
    rows = [(row["figures"], row["rejection_rate"], row["survivors"]) for row in lab.export("measures.csv")]
    assert rows == [("4", "1.0", "found"), ("0", "", "none"), ("0", "", "none")]
    (table,) = lab.sections["Consensus"]
    assert table.rows[0]["Consensus"].startswith("none")


def test_a_pilot_plays_both_visits_at_once_and_is_reported_by_stream_and_group_size(open_lab):
    lab = open_lab("groups.size=3")
    assert run_pilot(lab.study, lab.send, count=5, seed=1) == 5
    rows = lab.export("measures.csv", simulated=True)
    rates = lab.sections["Rejection rates"]
    for cells in next(block for block in rates if isinstance(block, Table)).rows:
        people = {row["participant"] for row in rows if row["filter_members"] == str(cells["Group size"])}
        own = [row for row in rows if row["participant"] in people and row["condition"] == cells["Stream"]]
        assert cells["People"] == len(own) == cells["Group size"]
        assert cells["Mean"] == pytest.approx(np.mean([float(row["rejection_rate"]) for row in own]))
    tests = [block for block in rates if isinstance(block, PairedTests)]
    assert [(block.unit, len(block.rows)) for block in tests] == [
        ("participant", 15),
        ("participant", 6),
        ("participant", 9),
        ("group", 6),
    ]
    assert any("not independent" in block.text for block in rates if isinstance(block, Paragraph))
    assert sum(isinstance(block, Pictures) for block in lab.sections["Consensus"]) == 2
    assert len(lab.sections["Gene extremity"][1].rows) == 3


def test_a_crossover_shows_each_stream_in_a_period_of_its_own(open_lab):
    lab = open_lab("design=crossover")
    run_pilot(lab.study, lab.send, count=2, seed=1)
    rows = lab.export("measures.csv", simulated=True)
    assert {(row["condition"], row["figures"], row["filter_members"]) for row in rows} == {
        ("unfiltered", "4", "0"),
        ("own", "4", "1"),
        ("group", "4", "2"),
    }
    judged = [
        row for row in lab.export("events.csv", simulated=True) if row["kind"] == "judge" and row["period"]
    ]
    assert len(judged) == 2 * 3 * 4


@pytest.mark.parametrize("medium", ["stylegan", "batik", "gray_scott"])
def test_the_study_runs_on_other_media(open_lab, medium):
    lab = open_lab(f"medium={medium}", "coverage=0.02", "figures=1", "ahead=3")
    assert run_pilot(lab.study, lab.send, count=1, seed=1) == 1
    unfiltered, own, _ = lab.export("measures.csv", simulated=True)
    assert float(unfiltered["coverage"]) == 0 and float(own["coverage"]) >= 0.02


def test_a_filtered_stream_without_detectors_is_refused_instead_of_shown_unfiltered(open_lab):
    with pytest.raises(UserError, match="groups"):
        lab = open_lab("groups=null")
        run_pilot(lab.study, lab.send, count=1, seed=1)
