from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evostudy.common.pictures import contact_sheet, encode
from evostudy.common.sections import Cell, Section
from evostudy.engine.media.base import Medium
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.filter import ImmuneFilter
from evostudy.study.pictures import File, drawn
from evostudy.study.tasks.base import Column, Data, Outcome, Period, Refused, SimulatedPerson, Task
from evostudy.study.tasks.judge import measures, queue, report, simulated
from evostudy.study.tasks.judge.options import Finish, Judge, JudgeOptions, Undo
from evostudy.study.turn import Turn


class JudgeTask(Task):
    Options = JudgeOptions
    options: JudgeOptions
    default_medium = "biomorph"
    actions = (Judge, Undo, Finish)
    screen = Path(__file__).parent
    practice: ClassVar[Data] = {"mode": "test", "stream": "unfiltered", "figures": 6}
    measures = measures.MEASURES

    def __init__(self, options: JudgeOptions, medium: Medium) -> None:
        super().__init__(options, medium)
        self.immune = ImmuneFilter(medium, options)
        self._filters = {_shape(options): self.immune}
        self._trains = options.mode == "train"
        self._ahead = options.ahead or (200 if isinstance(medium, Biomorph) else 8)
        self.interleaves = not self._trains
        self.needs_earlier_block = not self._trains and options.stream != "unfiltered"
        self.needs_group = not self._trains and options.stream == "group"
        self._genes = [f"gene_{name}" for name in self.immune.space.axis_names]
        genes = [
            Column(name, "continuous", "Where the judged figure lies on this axis") for name in self._genes
        ]
        self.logged = (*measures.LOGGED, *genes)

    def warm_up(self) -> None:
        self.immune.warm_up()

    def begin(self, turn: Turn) -> Outcome:
        if not self._trains:
            return Outcome(turn.compute(lambda: self._deal(turn)))
        genomes = self.medium.sample(self._ahead, turn.start_rng())
        points = self.immune.detectors(genomes)
        return Outcome(queue.start("train", genomes, points, self.immune.covered_by_earlier(points, first=0)))

    def propose(self, turn: Turn, state: Data, action: Judge | Undo | Finish) -> Outcome:
        answers = state["answers"]
        if isinstance(action, Finish):
            if not self._has_enough(state):
                raise Refused("judge.unfinished")
            return self._keep_favourites(turn, state) if self._trains else Outcome()
        if isinstance(action, Undo):
            if not answers or answers[-1]["figure"] != action.figure:
                raise Refused("judge.out_of_step")
            return Outcome()
        # Answers that were on their way when the goal was reached still count: the person did give them.
        if queue.following(state, answers)[:1] != [action.figure] or len(answers) >= self._limit(state):
            raise Refused("judge.out_of_step")
        point = state["points"][action.figure]
        genes = dict(zip(self._genes, point.tolist(), strict=True))
        if not self._trains:
            condition = state["conditions"][action.figure]
            return Outcome(genes | ({"condition": condition} if condition else {}))
        coverage = queue.coverage(answers)
        if action.verdict == "reject":
            coverage += self.immune.coverage_gain(point, state["points"][queue.rejected(answers)])
        fresh = self._draw_more(turn, state, action) if coverage < self.options.coverage else {}
        return Outcome(genes | {"coverage": coverage} | fresh)

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        return queue.fold(state, action, outcome)

    def view(self, turn: Turn, state: Data) -> Data:
        answers = state["answers"]
        settled = max(len(answers) - queue.UNDO_AHEAD, 0)
        upcoming = queue.following(state, answers)[: self._ahead]
        last = upcoming[-1] if upcoming else len(state["genomes"])
        # Figures that a recent rejection hides are sent too, since taking it back brings them out.
        numbers = [number for number in queue.following(state, answers[:settled]) if number <= last]
        hides = [(by, number) for number in numbers for by in state["covered_by"][number] if by >= numbers[0]]
        verdicts = [{key: answer[key] for key in ("figure", "verdict")} for answer in answers[settled:]]
        return {
            "figures": np.array(numbers, int),
            "pictures": drawn(self.medium, state["genomes"][numbers]),
            "hides": np.array(hides, int),
            "current": None if self._has_enough(state) else upcoming[0],
            "settled": settled,
            "answers": verdicts,
            "coverages": self._coverages(state, settled) if self._trains else None,
            "goal": self.options.coverage if self._trains else None,
            "limit": self._limit(state),
        }

    def is_finished(self, state: Data) -> bool:
        return state["finished"]

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        return measures.measure(state, condition, self.immune.space)

    def results(self, state: Data) -> Mapping[str, str]:
        return state.get("results", {})

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        return simulated.judge(person, view)

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return report.sections(periods, self.immune)

    def summary(self) -> str:
        options = self.options
        training = (
            "In training, participants accepted or rejected random figures one at a time, and each rejection "
            f"created a negative detector, until detectors covered {options.coverage:.0%} of the space or "
            f"{options.figure_limit} figures had been judged."
        )
        test = f" In the test, they judged {options.figures} unlabelled figures per condition."
        return training if self._trains else training + test

    def _keep_favourites(self, turn: Turn, state: Data) -> Outcome:
        """A sheet of the last figures that the person accepted."""
        accepted = [answer["figure"] for answer in state["answers"] if answer["verdict"] == "accept"][-9:]
        if not accepted:
            return Outcome()
        pictures = turn.compute(lambda: self.medium.render(state["genomes"][accepted]))
        sheet = File.of(encode(contact_sheet(pictures, columns=min(len(accepted), 3)), "png"))
        return Outcome({"results": {".png": sheet.id}}, [sheet])

    def _limit(self, state: Data) -> int:
        return self.options.figure_limit if self._trains else len(state["genomes"])

    def _has_enough(self, state: Data) -> bool:
        covered = self._trains and queue.coverage(state["answers"]) >= self.options.coverage
        return covered or len(state["answers"]) >= self._limit(state)

    @staticmethod
    def _coverages(state: Data, settled: int) -> list[float]:
        """Before the first answer that can be taken back, and after each."""
        answers = state["answers"]
        return [queue.coverage(answers[:settled]), *(answer["coverage"] for answer in answers[settled:])]

    def _draw_more(self, turn: Turn, state: Data, action: Judge) -> Data:
        answers = [*state["answers"], action.model_dump()]
        missing = self._ahead - len(queue.following(state, answers))
        if missing <= 0:
            return {}
        first = len(state["genomes"])
        detectors = state["points"][queue.rejected(answers)]
        genomes = self.immune.survivors(detectors, missing, turn.rng("figures", first)).genomes
        points = self.immune.detectors(genomes)
        covered_by = self.immune.covered_by_earlier(np.concatenate([state["points"], points]), first=first)
        return {"genomes": genomes, "points": points, "covered_by": covered_by}

    def _deal(self, turn: Turn) -> Data:
        conditions = turn.conditions or {"": self.options}
        filters, genomes, names = {}, [], []
        for name, options in conditions.items():
            immune = self._filters.setdefault(_shape(options), ImmuneFilter(self.medium, options))
            members = _trainings(turn, options.stream)
            rejections = [state["genomes"][queue.rejected(state["answers"])] for state in members]
            detectors = immune.detectors(np.concatenate([self.medium.sample(0, turn.rng()), *rejections]))
            survivors = immune.survivors(detectors, options.figures, turn.rng("figures", name))
            genomes.append(survivors.genomes)
            names += [name] * len(survivors.genomes)
            filters[name] = {
                "stream": options.stream,
                "filter_members": len(members),
                "coverage": immune.coverage(detectors),
                "survivors": survivors.verdict if survivors.representative else "rare",
            }
        order = turn.rng("order").permutation(len(names))
        deck, names = np.concatenate(genomes)[order], [names[index] for index in order]
        points = self.immune.detectors(deck)
        return queue.start("test", deck, points, [[] for _ in names], conditions=names, filters=filters)


def _shape(options: JudgeOptions) -> tuple[Any, ...]:
    return options.distance, options.radius, options.components


def _trainings(turn: Turn, stream: str) -> list[Data]:
    """The final states of the training blocks whose detectors filter a stream."""
    if stream == "unfiltered":
        return []
    states = turn.group().values() if stream == "group" else turn.earlier
    trained = [state for state in states if state.get("mode") == "train"]
    if not trained:
        raise Refused(
            f"`stream: {stream}` needs a first visit with `mode: train`, and `group` needs `groups`."
        )
    return trained if stream == "group" else trained[-1:]
