import numpy as np
import pytest
from pydantic import TypeAdapter, ValidationError

from evostudy.common.sections import PairedTests, Plot
from evostudy.engine.media import MEDIA
from evostudy.engine.media.batik.medium import Batik
from evostudy.engine.methods.rating import RATING_METHODS
from evostudy.study.store.codec import pack, unpack
from evostudy.study.tasks.base import Period, Refused, SimulatedPerson
from evostudy.study.tasks.rate.options import Choose, Rate, RateOptions, Resume, Stop
from evostudy.study.tasks.rate.simulation import comparison
from evostudy.study.tasks.rate.task import RateTask
from evostudy.study.turn import Turn

ACTIONS = TypeAdapter(Rate | Stop | Resume | Choose)
TURN = Turn(
    **dict.fromkeys(["invitation", "target", "conditions", "earlier", "group", "history", "files"]),
    **{"participant": "p", "seed": "1", "block": "period 1", "is_practice": False, "matched_start": False},
    compute=lambda work: work(),
)


@pytest.fixture(autouse=True)
def no_printing(monkeypatch):
    monkeypatch.setattr(Batik, "print_png", lambda self, genome: b"print")


class Run:
    """A task driven as the study drives it, with everything passing through the log's encoding."""

    def __init__(self, method, medium="batik", **options):
        self.task = RateTask(RateOptions(method=method, **options), MEDIA[medium]())
        self.state = unpack(pack(self.task.begin(TURN).data))

    @property
    def view(self):
        return self.task.view(TURN, self.state)

    def send(self, **action):
        before = pack(self.state)
        outcome = self.task.propose(TURN, self.state, ACTIONS.validate_python(action))
        assert pack(self.state) == before
        self.state = unpack(pack(self.task.fold(self.state, action, unpack(pack(outcome.data)))))
        return outcome

    def rate(self, score=lambda genes: 5 * genes[0] + 5 * genes[1], assist=True, width=0):
        patterns = enumerate(self.view["patterns"])
        ratings = [
            rating(place, score(p["genes"]), width) for place, p in patterns if p["need"] == "required"
        ]
        return self.send(type="rate", ratings=ratings, assist=assist)

    def finish(self, score=80):
        if self.view["phase"] == "rating":
            self.send(type="stop", ratings=[])
        self.send(type="choose", place=0, rating=score)
        return self.task.measure(self.state, None)


def rating(place, low, width=0, hesitation_ms=2000):
    return {"place": place, "low": low, "high": low + width, "hesitation_ms": hesitation_ms}


def counts(row):
    return [row[key] for key in ("generations", "patterns_rated", "patterns_shown", "patterns_searched")]


@pytest.mark.parametrize("method", ["iga_t", "iga_iif", "thompson"])
def test_rating_ends_by_itself_at_270(method):
    run = Run(method)
    for _ in range(30):
        run.rate()
    assert (run.view["phase"], run.view["can_resume"]) == ("choosing", False)
    with pytest.raises(Refused):
        run.send(type="resume")
    row = run.finish()
    assert counts(row) == [30, 270, 270, 270]
    assert (row["stopped_early"], row["final_rating"], row["hesitation_seconds"]) == (0, 80, 2)
    assert row.keys() == {column.name for column in run.task.measures}


def test_nnisf_counts_as_in_the_papers_first_participant():
    run = Run("iga_nnisf", max_generations=25)
    for _ in range(25):
        run.rate(width=10)
    assert counts(run.finish()) == [25, 65, 225, 225]


def test_bpfif_searches_81_patterns_a_round_and_counts_only_corrections_as_ratings():
    run, offered = Run("iga_bpfif"), []
    for _ in range(5):
        offered.append(run.view["can_assist"])
        run.rate()
    assert offered == [False] * 4 + [True]
    assert {pattern["need"] for pattern in run.view["patterns"]} == {"optional"}
    run.send(type="rate", ratings=[rating(2, 90), rating(7, 10)], assist=True)
    row = run.finish()
    assert counts(row) == [7, 47, 63, 5 * 9 + 2 * 81]
    assert (row["assisted_generations"], row["stopped_early"], row["best_rating"]) == (2, 1, 90)


@pytest.mark.parametrize(
    ("assist", "asked", "helped"), [("offer", False, False), ("always", False, True), ("never", True, False)]
)
def test_the_surrogate_takes_over_only_when_wanted(assist, asked, helped):
    run = Run("iga_bpfif", assist=assist, surrogate_after=1)
    run.rate(assist=asked)
    assert run.view["assisted"] == helped


def test_the_person_can_go_back_to_rating_everything():
    run = Run("iga_nnisf", surrogate_after=1)
    for assist, required in [(True, 1), (False, 9), (True, 1)]:
        run.rate(assist=assist)
        assert sum(pattern["need"] == "required" for pattern in run.view["patterns"]) == required


def test_a_rating_reaches_the_pattern_that_was_shown_in_its_place():
    run = Run("iga_iif")
    shown = [pattern["genes"] for pattern in run.view["patterns"]]
    outcome = run.rate(lambda genes: 10 * genes[3], width=6)
    assert [list(map(int, genes.split())) for genes in outcome.data["genes"].split(";")] == shown
    first = run.state["generations"][0]
    assert first["order"] != list(range(9))
    assert first["given"].tolist() == [[10 * gene, 10 * gene + 6] for gene in first["genomes"][:, 3]]
    assert outcome.data["interval_width"] == 6
    assert outcome.data["mean_fitness"] == pytest.approx(10 * first["genomes"][:, 3].mean() + 3)


def test_stopping_and_resuming_keeps_the_ratings_and_counts_them_once():
    run = Run("iga_t")
    run.send(type="stop", ratings=[rating(4, 71, hesitation_ms=1500)])
    run.send(type="resume")
    assert [run.view["patterns"][4][key] for key in ("given", "hesitation_ms")] == [[71, 71], 1500]
    run.send(type="stop", ratings=[rating(4, 71), rating(5, 70)])
    row = run.finish()
    assert (row["patterns_rated"], row["satisfactory_patterns"], row["distinct_patterns"]) == (2, 1, 9)


def test_an_earlier_favourite_can_be_the_final_design():
    run = Run("thompson")
    favourite = run.view["patterns"][6]["genes"]
    run.rate(lambda genes: 99 if genes == favourite else 20)
    run.send(type="stop", ratings=[])
    assert [run.view["recent"], len(run.view["patterns"])] == [9, 14]
    outcome = run.send(type="choose", place=9, rating=88)
    assert run.state["final"]["genome"].tolist() == favourite
    assert run.task.results(run.state).keys() == {".png", "-print.png", ".svg"}
    assert outcome.keep[-1].content == Batik().svg(np.array(favourite)).encode()


@pytest.mark.parametrize(
    "action",
    [
        {"type": "rate", "ratings": [rating(place, 50) for place in range(8)]},
        {"type": "rate", "ratings": [rating(0, 50)] * 9},
        {"type": "stop", "ratings": [rating(9, 50)]},
        {"type": "stop", "ratings": [rating(0, 50, width=5)]},
        {"type": "choose", "place": 0, "rating": 50},
        {"type": "resume"},
    ],
)
def test_an_action_that_does_not_fit_the_screen_is_refused(action):
    with pytest.raises(Refused):
        Run("iga_t").send(**action)


@pytest.mark.parametrize("bad", [rating(0, 101), rating(0, 50, -1), rating(0, 50, 0, float("nan"))])
def test_a_rating_off_the_scale_is_invalid(bad):
    with pytest.raises(ValidationError):
        Stop(type="stop", ratings=[bad])


def test_the_limit_holds_in_the_middle_of_a_screen():
    run = Run("iga_t", max_ratings=11)
    run.rate()
    with pytest.raises(Refused, match="too_many"):
        run.rate()
    run.send(type="rate", ratings=[rating(0, 5), rating(1, 5)])
    assert run.finish()["patterns_rated"] == 11


@pytest.mark.parametrize(("method", "medium"), [("iga_bpfif", "batik"), ("iga_nnisf", "biomorph")])
def test_a_simulated_participant_finishes(method, medium):
    run, person = Run(method, medium, max_generations=8), SimulatedPerson(np.random.default_rng(0), 4, 0)
    for _ in range(9):
        if not run.task.is_finished(run.state):
            run.send(**run.task.simulate(person, run.view))
    assert run.task.measure(run.state, None)["assisted_generations"] > 0


def test_the_report_holds_table_4_and_figures_6_to_8():
    periods = []
    for participant, method, screens in [
        ("a", "iga_t", 1),
        ("b", "iga_t", 3),
        ("a", "iga_iif", 2),
        ("b", "iga_iif", 2),
    ]:
        run = Run(method, max_generations=screens, mutation=0.5)
        for _ in range(screens):
            run.rate(lambda genes: 72, width=8 * (method == "iga_iif"))
        run.finish()
        periods.append(Period(participant, "AB", None, 1, method, run.state, {}, lambda name: b""))
    effort, curves = run.task.sections(periods)
    assert list(effort.blocks[0].rows[1].values()) == ["iga_t", 2, 2, 2, 18, 162, 18, 162]
    assert len([block for block in effort.blocks if isinstance(block, PairedTests)]) == 4
    plots = {block.y: block.rows for block in curves.blocks if isinstance(block, Plot)}
    assert {(row["condition"], row["interval width"]) for row in plots["interval width"]} == {
        ("iga_t", 0),
        ("iga_iif", 8),
    }
    for key in ("distinct patterns", "satisfactory patterns"):
        assert [row[key] for row in plots[key] if row["condition"] == "iga_t"] == [9, 9, 9, 9, 18, 27]


@pytest.mark.parametrize("kind", ["motif", "pairwise", "drifting", "ideal"])
def test_thompson_reaches_in_90_ratings_what_the_traditional_algorithm_does_in_270(kind):
    batik = Batik()
    plan = {
        name: (RATING_METHODS[name](batik), [budget]) for name, budget in [("iga_t", 270), ("thompson", 90)]
    }
    baseline, thompson = np.mean(
        [[row["quality"] for row in comparison(plan, kind, seed)] for seed in range(5)], 0
    )
    assert 0.2 < baseline < thompson <= 1
