from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evostudy.study.pictures import Picture
from evostudy.study.randomness import generator


@dataclass(frozen=True, kw_only=True)
class Turn:
    """What a task may know of the person in front of it, and what it may ask of the study."""

    participant: str
    invitation: str | None
    """The code or recruiter's id that they came with."""
    seed: str
    block: str
    is_practice: bool
    matched_start: bool
    target: int | None
    """An index into the task's targets; None in practice, which needs a target of its own."""
    conditions: Mapping[str, Any]
    """Each condition's options in an interleaved block; empty in any other."""
    earlier: Sequence[dict[str, Any]]
    """The final states of this person's earlier blocks, without the practice."""
    group: Callable[[], Mapping[str, dict[str, Any]]]
    """The first block's final state for each member of the frozen group who has not withdrawn."""
    history: Callable[[], Sequence[tuple[dict[str, Any], dict[str, Any]]]]
    """This block's actions and outcomes so far, read from the log; the first is its beginning."""
    files: Callable[[Sequence[Picture]], list[bytes]]
    compute: Callable[[Callable[[], Any]], Any]
    """Runs heavy work in turn with everyone's rendering, so that nobody is starved."""

    def rng(self, *purpose: str | int) -> np.random.Generator:
        """Name the generation and the purpose, never a count of events."""
        return generator(self.seed, self.participant, self.block, *purpose)

    def start_rng(self, *purpose: str | int) -> np.random.Generator:
        """For first populations: the same in each of a person's periods under `start: matched`."""
        block = "matched" if self.matched_start and not self.is_practice else self.block
        return generator(self.seed, self.participant, block, "start", *purpose)
