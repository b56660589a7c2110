from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """With the starting weights and the pictures or the teacher, this decides a run's result."""

    steps: int
    batch: int
    learning_rate: float
    """How far a weight of ordinary size moves in a step, before the decay."""
    seed: int = 0
