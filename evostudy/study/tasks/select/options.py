"""What an experimenter sets, and what a participant sends."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from evostudy.study.tasks.base import Action, TaskOptions
from evostudy.study.tasks.select.targets import Sources

Positions = Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=100)]
Lock = Literal["composition", "shapes", "colour"]
LOCKS: tuple[Lock, ...] = get_args(Lock)
"""In the order of the bands of style."""


class SelectOptions(TaskOptions):
    method: str = "style_ie"
    population: int = Field(20, ge=2, le=60)
    generations: int = Field(20, ge=1, le=200)
    """The most that a period lasts. The first population is generation 1."""
    minimum_generations: int = Field(1, ge=1)
    """A person cannot finish before this one."""
    keep_parents: bool = False
    """Carries the selected pictures into the next population."""
    mutation: float = Field(0.5, ge=0, le=1)
    foreigners: int = Field(2, ge=0)
    """Where the two controls start."""
    targets: Sources = 0
    """How many to draw from the medium, or picture files and URLs."""
    saving: bool = False
    """Lets people save a picture, to breed from it in a later generation."""
    stars: bool = False
    """Lets people star a selected picture, which then counts three times."""
    going_back: bool = False
    """Lets people return to the generation before. The one that they leave still counts as seen."""
    locks: bool = False
    """Lets people hold composition, shapes or colour fixed."""


class Marked(Action):
    """An action that leaves a screen."""

    saved: Positions = Field(default=[])
    """The grid positions that were saved for later."""


class Next(Marked):
    type: Literal["next"]
    selected: Positions
    """The grid positions that were selected, from 0, row by row. Saved pictures follow the population."""
    mutation: float = Field(ge=0, le=1)
    """The mutation strength that was set."""
    foreigners: int = Field(ge=0)
    """The number of random newcomers asked for."""
    starred: Positions = Field(default=[])
    """Those of the selected positions that were starred."""
    locked: list[Lock] = Field(default=[], max_length=len(LOCKS) - 1)
    """What was held fixed."""


class Back(Marked):
    type: Literal["back"]


class Stop(Marked):
    type: Literal["stop"]
    selected: Positions


class Choose(Action):
    type: Literal["choose"]
    pick: int = Field(ge=0)
    """The final choice, as a place in the list of all pictures selected or saved in the period, from 0."""
