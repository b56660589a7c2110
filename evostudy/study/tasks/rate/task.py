from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evostudy.common.pictures import encode
from evostudy.common.sections import Cell, Section
from evostudy.engine.media.base import Genomes, Medium
from evostudy.engine.media.batik.medium import Batik
from evostudy.engine.methods.rating import RATING_METHODS, Generation
from evostudy.study.pictures import File, drawn
from evostudy.study.tasks.base import Data, Outcome, Period, Refused, SimulatedPerson, Task
from evostudy.study.tasks.rate import record, report, simulation
from evostudy.study.tasks.rate.options import Choose, Rate, RateOptions, Rating, Resume, Stop
from evostudy.study.turn import Turn

_EARLIER_FAVOURITES = 5


class RateTask(Task):
    """The person rates screens of patterns until satisfied, then chooses and scores a final design.

    The state holds `generations`, the last being on the screen, and a `phase`: rating, choosing or done.
    A generation's `order` says which of its genomes each place on the screen shows.
    """

    Options = RateOptions
    options: RateOptions
    default_medium = "batik"
    actions = (Rate, Stop, Resume, Choose)
    screen = Path(__file__).parent
    practice: ClassVar[Data] = {"method": "iga_t", "scale": "alternate", "population": 3, "max_ratings": 6}
    measures = record.MEASURES
    logged = record.LOGGED

    def __init__(self, options: RateOptions, medium: Medium) -> None:
        super().__init__(options, medium)
        self.method = RATING_METHODS[options.method](medium, options, population=options.population)

    def warm_up(self) -> None:
        # One unseen step loads the method's libraries, which the first participant would otherwise wait for.
        rng = np.random.default_rng(0)
        first, given = self.method.first(rng), np.zeros((self.options.population, 2))
        self.method.next([{**first, "given": given, "fitness": given}], rng)
        if isinstance(self.medium, Batik):
            self.medium.warm_up()

    def begin(self, turn: Turn) -> Outcome:
        first = self._unrated(turn, 1, self.method.first(turn.start_rng()))
        return Outcome(
            {
                "generations": [first],
                "phase": "rating",
                "at_limit": False,
                "satisfactory": self.options.satisfactory,
            }
        )

    def propose(self, turn: Turn, state: Data, action: Rate | Stop | Resume | Choose) -> Outcome:
        if state["phase"] != ("rating" if isinstance(action, Rate | Stop) else "choosing"):
            raise Refused("rate.not_now")
        if isinstance(action, Choose):
            return self._choose(turn, state, action)
        if isinstance(action, Resume):
            if state["at_limit"]:
                raise Refused("rate.not_now")
            return Outcome({"phase": "rating"})

        *earlier, current = state["generations"]
        answers = self._answers(earlier, current, action.ratings)
        history = [*earlier, current | answers]
        number = len(history)
        outcome: Data = {"generation": number, "genes": record.genes_on_screen(current), "answers": answers}
        outcome |= record.averages(history[-1])
        is_spent = record.ratings_given(history) >= self.options.max_ratings
        if is_spent or isinstance(action, Stop):
            return Outcome(outcome | {"phase": "choosing", "at_limit": is_spent})
        if not record.is_rated(history[-1])[current["required"]].all():
            raise Refused("rate.incomplete")
        if number >= self.options.max_generations:
            return Outcome(outcome | {"phase": "choosing", "at_limit": True})
        is_wanted = self.options.assist == "always" or (self.options.assist == "offer" and action.assist)
        following = self.method.next(
            history, turn.rng(number, "breed"), assisted=is_wanted and self.method.can_assist(number)
        )
        return Outcome(outcome | {"next": self._unrated(turn, number + 1, following)})

    def fold(self, state: Data, action: Data, outcome: Data) -> Data:
        current = state["generations"][-1]
        current |= outcome.get("answers", {})
        if "next" in outcome:
            if "surrogate" in current:
                # Only the newest network is ever used again; the log keeps the others.
                current["surrogate"] = current["surrogate"] | {"weights": None}
            state["generations"].append(dict(outcome["next"]))
        return state | {key: outcome[key] for key in ("phase", "at_limit", "final") if key in outcome}

    def view(self, turn: Turn, state: Data) -> Data:
        *earlier, current = state["generations"]
        if state["phase"] != "rating":
            genomes, recent = self._candidates(state)
            patterns = self._patterns(genomes)
            return {
                "phase": "choosing",
                "patterns": patterns,
                "recent": recent,
                "can_resume": not state["at_limit"],
            }
        patterns = self._patterns(current["genomes"][current["order"]])
        for pattern, index in zip(patterns, current["order"], strict=True):
            is_asked = index in current["required"]
            pattern["need"] = (
                "required" if is_asked else "optional" if index in current.get("optional", ()) else "none"
            )
            if not is_asked:
                pattern["predicted"] = np.rint(current["predicted"][index]).astype(int).tolist()
            if record.is_rated(current)[index]:
                pattern["given"] = current["given"][index].astype(int).tolist()
                pattern["hesitation_ms"] = float(current["seconds"][index] * 1000)
        return {
            "phase": "rating",
            "generation": len(earlier) + 1,
            "scale": current["scale"],
            "patterns": patterns,
            "rated": record.ratings_given(earlier),
            "limit": self.options.max_ratings,
            "can_assist": self.options.assist == "offer" and self.method.can_assist(len(earlier) + 1),
            "assisted": "surrogate" in current,
        }

    def is_finished(self, state: Data) -> bool:
        return state["phase"] == "done"

    def measure(self, state: Data, condition: str | None) -> Mapping[str, Cell]:
        return record.measure(state)

    def simulate(self, person: SimulatedPerson, view: Data) -> Data:
        return simulation.act(person, view, self.method.medium)

    def results(self, state: Data) -> Mapping[str, str]:
        return state["final"]["files"] if "final" in state else {}

    def sections(self, periods: Sequence[Period]) -> list[Section]:
        return report.sections(periods)

    def summary(self) -> str:
        return (
            f"Participants rated screens of {self.options.population} patterns from 0 to 100 until they were "
            f"satisfied or had given {self.options.max_ratings} ratings, then chose and scored one design."
        )

    def _unrated(self, turn: Turn, number: int, generation: Generation) -> Data:
        count = len(generation["genomes"])
        scale = self.options.scale or self.method.scale
        return {
            **generation,
            "order": turn.rng(number, "order").permutation(count).tolist(),
            "scale": ("interval", "score")[number % 2] if scale == "alternate" else scale,
            **self._scored(generation, np.full((count, 2), np.nan), np.zeros(count)),
        }

    def _scored(self, generation: Any, given: Any, seconds: Any) -> Data:
        return {
            "given": given,
            "seconds": seconds,
            "fitness": self.method.fitness(generation, given, seconds),
        }

    def _answers(self, earlier: list[Data], current: Data, ratings: list[Rating]) -> Data:
        """The ratings moved from places on the screen to the generation's own order."""
        order, places = current["order"], [rating.place for rating in ratings]
        askable = {order.index(index) for index in [*current["required"], *current.get("optional", ())]}
        is_wide = any(rating.low != rating.high for rating in ratings)
        if len(askable.intersection(places)) < len(places) or (is_wide and current["scale"] == "score"):
            raise Refused("rate.not_now")
        if record.ratings_given(earlier) + len(ratings) > self.options.max_ratings:
            raise Refused("rate.too_many")
        given, seconds = np.full((len(order), 2), np.nan), np.zeros(len(order))
        for rating in ratings:
            given[order[rating.place]] = rating.low, rating.high
            seconds[order[rating.place]] = rating.hesitation_ms / 1000
        return self._scored(current, given, seconds)

    def _candidates(self, state: Data) -> tuple[Genomes, int]:
        """The last screen's different patterns, then earlier favourites; and the count of the former."""
        current = state["generations"][-1]
        found = {genome.tobytes(): genome for genome in current["genomes"][current["order"]]}
        recent = len(found)
        genomes = np.concatenate([each["genomes"] for each in state["generations"]])
        ratings = np.concatenate([each["given"].mean(1) for each in state["generations"]])
        for index in np.argsort(-ratings, kind="stable")[: record.ratings_given(state["generations"])]:
            if len(found) < recent + _EARLIER_FAVOURITES:
                found.setdefault(genomes[index].tobytes(), genomes[index])
        return np.stack(list(found.values())), recent

    def _patterns(self, genomes: Genomes) -> list[Data]:
        pictures = drawn(self.medium, genomes)
        return [{"picture": picture, "genes": picture.genome.tolist()} for picture in pictures]

    def _choose(self, turn: Turn, state: Data, action: Choose) -> Outcome:
        genomes, _ = self._candidates(state)
        if action.place >= len(genomes):
            raise Refused("rate.not_now")
        genome, medium = genomes[action.place], self.method.medium
        files = {} if turn.is_practice else turn.compute(lambda: _files(medium, genome))
        genes = (
            medium.describe(genome)
            if isinstance(medium, Batik)
            else dict(zip(medium.gene_names, genome, strict=True))
        )
        final = {
            "genome": genome,
            "rating": action.rating,
            "design": "; ".join(f"{name} {value}" for name, value in genes.items()),
            "files": {ending: file.id for ending, file in files.items()},
        }
        return Outcome({"phase": "done", "final": final}, keep=list(files.values()))


def _files(medium: Medium, genome: Genomes) -> dict[str, File]:
    if isinstance(medium, Batik):
        contents = medium.downloads(genome)
    else:
        contents = {".png": encode(medium.render(genome[None])[0], "png")}
    return {ending: File.of(content) for ending, content in contents.items()}
