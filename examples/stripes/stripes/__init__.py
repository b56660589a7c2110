from pathlib import Path
from typing import Literal

import numpy as np

from evostudy.extend import Action, BoundedMedium, Column, Outcome, Task, TaskOptions, drawn


class Stripes(BoundedMedium):
    lower, upper = np.zeros(12, int), np.full(12, 255)

    def render(self, genomes):
        return genomes.reshape(-1, 1, 4, 3).repeat(128, 1).repeat(32, 2).astype(np.uint8)


class Prefer(Action):
    type: Literal["prefer"]
    side: Literal[0, 1]


class Duel(Task):
    class Options(TaskOptions):
        step: float = 40

    default_medium, actions, screen = "stripes", (Prefer,), Path(__file__).parent
    measures = (Column("switches", "count", "Rounds of five that the challenger won"),)

    def begin(self, turn):
        return Outcome({"pair": self.medium.sample(2, turn.start_rng()), "round": 0, "switches": 0})

    def propose(self, turn, state, action):
        winner, number = state["pair"][action.side], state["round"] + 1
        pair = self.medium.clip([winner, turn.rng(number).normal(winner, self.options.step)])
        return Outcome({"pair": pair, "round": number, "switches": state["switches"] + action.side})

    def view(self, turn, state):
        return {"pictures": drawn(self.medium, state["pair"])}

    def is_finished(self, state):
        return state["round"] == 5

    def simulate(self, person, view):
        return {"type": "prefer", "side": int(person.rng.integers(2))}
