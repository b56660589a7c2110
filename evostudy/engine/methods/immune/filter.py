from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat

from evostudy.common.errors import UserError
from evostudy.common.settings import Settings
from evostudy.engine.media.base import Genomes, Medium
from evostudy.engine.media.biomorph import Biomorph
from evostudy.engine.methods.immune.space import space_of

if TYPE_CHECKING:
    from evostudy.engine.methods.immune.boxes import Boxes, FreeSpace

Detectors = NDArray[Any]
"""[count, axes]: where the rejected genomes lie. A group's are its members', concatenated."""

PAPER_RADIUS = (6,) * 8 + (2,)
PAPER_SHARE = 0.0057
"""What one of the paper's detectors covers on average. Default radii elsewhere are sized to match."""
SEARCH_WORK = 60_000_000


class FilterOptions(Settings):
    distance: Literal["max", "sum"] | None = None
    """`max`: a detector covers what is within the radius on every gene, as in the paper.
    `sum`: the differences, each divided by its gene's radius, must add up to at most 1.
    The default is `max`, or `sum` where genes are categories, as in batik."""
    radius: NonNegativeFloat | tuple[NonNegativeFloat, ...] | None = None
    """One number, or one per gene. By default a detector covers about 0.57% of the space, as in the paper."""
    components: int = Field(6, ge=1, le=32)
    """For StyleGAN: how many principal components of W stand in for genes. Radii are in their SDs."""


@dataclass(frozen=True)
class Survivors:
    genomes: Genomes
    """As many as were asked for if `verdict` is `found`, and otherwise none."""
    verdict: Literal["found", "none", "unknown"]
    """`none` is proved: the detectors cover everything. `unknown`: too rare to find, if there are any."""
    representative: bool = True
    """False when survivors are so rare and scattered that these come from only some of the gaps."""


class ImmuneFilter:
    """Negative selection on one medium. It holds no detectors, so one instance serves everyone."""

    def __init__(self, medium: Medium, options: FilterOptions | None = None) -> None:
        self.options = options or FilterOptions()
        self.medium = medium
        self.space = space_of(medium, self.options.components)
        self.distance = self.options.distance or ("sum" if self.space.is_categorical else "max")
        self._summed = self.distance == "sum"
        self._largest_difference = 1.0 if self.space.is_categorical else 1e20
        radius, axes = self.options.radius, len(self.space.lower)
        if isinstance(radius, tuple) and len(radius) != axes:
            raise UserError(
                f"`radius` lists {len(radius)} numbers; give one number, or one for each of {axes} genes"
            )
        if radius is not None and not self.space.is_discrete and np.min(radius) == 0:
            raise UserError("a `radius` of 0 covers nothing on a continuous gene; give a positive one")

    @cached_property
    def radius(self) -> NDArray[np.float64]:
        if self.options.radius is not None:
            return np.broadcast_to(np.array(self.options.radius, float), self.space.lower.shape)
        if self.space.is_categorical:
            return self._sized_like_the_papers(np.ones(len(self.space.lower)))
        if not isinstance(self.medium, Biomorph):
            return self._sized_like_the_papers(self.space.upper.astype(float) - self.space.lower)
        paper = np.array(PAPER_RADIUS, float)
        return self._sized_like_the_papers(paper) if self._summed else paper

    def detectors(self, rejected: Genomes) -> Detectors:
        return self.space.locate(rejected)

    def survives(self, points: Detectors, detectors: Detectors) -> NDArray[np.bool_]:
        """For each place in the space, as `detectors` gives them, whether it lies outside every detector."""
        outside = np.zeros(len(points), bool)
        outside[self._uncovered(self._in_radii(points), self._in_radii(detectors))] = True
        return outside

    def covered_by_earlier(self, points: Detectors, *, first: int) -> list[list[int]]:
        """For each point from `first` on, the earlier ones that would cover it if they were detectors."""
        from evostudy.engine.methods.immune.cover import covered_by_one

        scaled = self._in_radii(points)
        near = (covered_by_one(scaled, scaled[:, [index]], self._caps) for index in range(first, len(points)))
        return [others[others < index].tolist() for index, others in enumerate(near, first)]

    def warm_up(self) -> None:
        """Compiles the kernels and draws the coverage sample, so that no participant waits for either."""
        one = self.space.probes[:1]
        self.coverage_gain(one[0], one)
        self.has_survivors(one)

    def coverage(self, detectors: Detectors) -> float:
        """The share of random genomes that is censored, counted on a fixed sample of them."""
        return 1 - len(self._uncovered(self._probes, self._in_radii(detectors))) / self._probes.shape[1]

    def coverage_gain(self, point: Detectors, detectors: Detectors) -> float:
        """What one more detector adds to `coverage`, at a fraction of the cost of counting again."""
        from evostudy.engine.methods.immune.cover import covered_by_one

        reached = self._probes.take(
            covered_by_one(self._probes, self._in_radii(point[None]), self._caps), axis=1
        )
        return len(self._uncovered(reached, self._in_radii(detectors))) / self._probes.shape[1]

    def exact_coverage(self, detectors: Detectors, *, work: int = 20 * SEARCH_WORK) -> float | None:
        """The covered share of the space's volume; None if counting it would take more than `work` steps."""
        free = self._free_space(detectors, work=work)
        return 1 - free.share if free.settled else None

    def has_survivors(self, detectors: Detectors) -> bool | None:
        """Whether any part of the space is free; None if the search gave up."""
        gaps, settled = self.gaps(detectors, first_only=True)
        return True if len(gaps) else False if settled else None

    def gaps(self, detectors: Detectors, *, first_only: bool = False) -> tuple["Boxes", bool]:
        """Some boxes that no detector touches, and whether the whole space was searched for them."""
        from evostudy.engine.methods.immune.boxes import find_gaps

        if self._summed:
            free = self._free_space(detectors, first_only=first_only)
            return free.boxes, free.settled
        return find_gaps(self._whole, self._boxes(detectors), work=SEARCH_WORK, first_only=first_only)

    def survivors(self, detectors: Detectors, count: int, rng: np.random.Generator) -> Survivors:
        """Independent random genomes that no detector covers. Repeats occur when few are left."""
        centres = self._in_radii(detectors)
        found = self.medium.sample(0, rng)
        drawn, batch, checked = 0, 2 * count + 16, False
        while len(found) < count:
            if not len(found) and not checked and drawn >= self.space.max_draws // 128:
                checked = True
                if self.has_survivors(detectors) is False:
                    return Survivors(found, "none")
            # Two more than were found is a hopeful rate; if even that is too low, drawing on is wasted.
            if drawn * count > self.space.max_draws * (len(found) + 2) or drawn >= self.space.max_draws:
                return self._from_gaps(detectors, found, count, rng)
            candidates = self.medium.sample(batch, rng)
            passed = self._uncovered(self._in_radii(self.space.locate(candidates)), centres)
            found, drawn = np.concatenate([found, candidates[passed]]), drawn + batch
            batch = min(int(1.1 * (count - len(found)) * drawn / (len(found) + 1)) + 16, 8 * drawn, 1 << 14)
        return Survivors(found[:count], "found")

    def _from_gaps(
        self, detectors: Detectors, drawn: Genomes, count: int, rng: np.random.Generator
    ) -> Survivors:
        """Where drawing blindly is too slow, draws from the boxes that the detectors leave free."""
        free = self._free_space(detectors)
        gaps, settled = free.boxes, free.settled
        if not settled and not self._summed:
            gaps, settled = self.gaps(detectors)
        if not len(gaps) or not self.space.holds_genomes:
            return Survivors(drawn[:0], "none" if settled and not len(gaps) else "unknown")
        shares = np.prod((gaps[:, 1] - gaps[:, 0]) / np.ptp(self._whole, axis=0), axis=1)
        chosen = gaps[rng.choice(len(gaps), 2 * count, p=shares / shares.sum())]
        points = rng.uniform(chosen[:, 0], chosen[:, 1])
        genomes = (np.floor(points) if self.space.is_discrete else points).astype(drawn.dtype)
        # Rounding can carry a point from a sliver of a gap onto a detector's edge.
        genomes = np.concatenate([drawn, genomes[self.survives(genomes, detectors)]])
        if len(genomes) < count:
            return Survivors(drawn[:0], "unknown")
        everywhere = free.settled and bool(np.isclose(shares.sum(), free.share, atol=0))
        return Survivors(genomes[:count], "found", representative=everywhere)

    def _sized_like_the_papers(self, proportions: NDArray[np.float64]) -> NDArray[np.float64]:
        points = self.space.probes[: 1 << 15] / np.where(proportions > 0, proportions, 1)
        differences = np.minimum(np.abs(points[1:] - points[:-1]), self._largest_difference)
        distances = np.sort(differences.sum(axis=1) if self._summed else differences.max(axis=1))
        # Whole-number genes make distances tie, so take the one that covers closest to the paper's share.
        radii = np.unique(distances.round(9))
        shares = np.searchsorted(distances, radii + 1e-9, "right") / len(distances)
        closest = np.argmin(np.abs(np.log(shares / PAPER_SHARE)))
        if shares[closest] > 10 * PAPER_SHARE:
            raise UserError(
                "these genes have too few values to size a detector by; use `distance: sum` or give `radius`"
            )
        return proportions * (radii[closest] + 1e-8)

    @cached_property
    def _reach(self) -> NDArray[np.float64]:
        """Radii that are safe to divide by, and that cover the same genomes."""
        if not self.space.is_discrete:
            return np.maximum(self.radius, 1e-9)
        if self._summed:
            return np.maximum(self.radius, 0.5)
        takes_any_value = self.radius >= self._largest_difference
        return np.where(takes_any_value, self.space.upper - self.space.lower, np.floor(self.radius)) + 0.5

    @cached_property
    def _caps(self) -> NDArray[np.float32]:
        return np.array(self._largest_difference / self._reach if self._summed else [], np.float32)

    @cached_property
    def _probes(self) -> NDArray[np.float32]:
        return self._in_radii(self.space.probes)

    def _in_radii(self, points: Detectors) -> NDArray[np.float32]:
        by_gene = np.array(np.transpose(points), np.float32, order="C")
        by_gene -= self.space.lower[:, None].astype(np.float32)
        by_gene /= self._reach[:, None].astype(np.float32)
        return by_gene

    def _uncovered(self, points: NDArray[np.float32], centres: NDArray[np.float32]) -> NDArray[np.int64]:
        from evostudy.engine.methods.immune.cover import uncovered

        return uncovered(points, centres, self._caps)

    @cached_property
    def _whole(self) -> "Boxes":
        # A continuous gene that is held fixed still needs some width, or every volume would be zero.
        extra = self.space.is_discrete or 1e-10 * (self.space.lower == self.space.upper)
        return np.array([self.space.lower, self.space.upper.astype(float) + extra])

    def _boxes(self, detectors: Detectors) -> "Boxes":
        centres = detectors + (0.5 if self.space.is_discrete and not self._summed else 0.0)
        return np.stack([centres - self._reach, centres + self._reach], axis=1)

    def _free_space(
        self, detectors: Detectors, *, work: int = SEARCH_WORK, first_only: bool = False
    ) -> "FreeSpace":
        from evostudy.engine.methods.immune.boxes import free_space

        boxes, step = self._boxes(detectors), int(self.space.is_discrete)
        cap = self._largest_difference if self._summed else 0.0
        return free_space(self._whole, boxes, cap=cap, step=step, work=work, first_only=first_only)
