"""A block's state: every figure drawn so far, in order, and the answers that stand.

The figure on screen is the first after the last answer that no rejection covers. Each figure lists the
earlier ones whose rejection would cover it, which tells a browser what follows any run of answers.
"""

import numpy as np

from evostudy.engine.media.base import Genomes
from evostudy.engine.methods.immune.filter import Detectors
from evostudy.study.tasks.base import Data

UNDO_AHEAD = 10
"""How many answers a browser can take back without asking the server."""


def start(
    mode: str, genomes: Genomes, points: Detectors, covered_by: list[list[int]], **more: object
) -> Data:
    figures = {"genomes": genomes, "points": points, "covered_by": covered_by}
    return {"mode": mode, "answers": [], "finished": False, **figures, **more}


def fold(state: Data, action: Data, outcome: Data) -> Data:
    if action["type"] == "judge":
        answer = {key: action[key] for key in ("figure", "verdict", "reaction_ms")}
        state["answers"].append(answer | {"coverage": outcome.get("coverage")})
    elif action["type"] == "undo":
        state["answers"].pop()
    else:
        state |= {"finished": True} | outcome
    if "genomes" in outcome:
        state["genomes"] = np.concatenate([state["genomes"], outcome["genomes"]])
        state["points"] = np.concatenate([state["points"], outcome["points"]])
        state["covered_by"] += outcome["covered_by"]
    return state


def rejected(answers: list[Data]) -> list[int]:
    return [answer["figure"] for answer in answers if answer["verdict"] == "reject"]


def coverage(answers: list[Data]) -> float:
    return answers[-1]["coverage"] if answers else 0.0


def following(state: Data, answers: list[Data]) -> list[int]:
    """The figures that would come after these answers if no more were rejected."""
    first, detectors = answers[-1]["figure"] + 1 if answers else 0, set(rejected(answers))
    covered_by = state["covered_by"]
    return [figure for figure in range(first, len(covered_by)) if detectors.isdisjoint(covered_by[figure])]
