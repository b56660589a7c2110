"""The region of interest: ranges on features that a person can see."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, get_args

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator

from evostudy.common.errors import UserError

Feature = Literal["volume", "brightness", "coarseness", "contrast", "directionality"]
FEATURES: tuple[Feature, ...] = get_args(Feature)
LIMITS: dict[Feature, tuple[float, float]] = {
    "volume": (0, 1),
    "brightness": (0, 1),
    "coarseness": (2, 32),
    "contrast": (0, 0.5),
    "directionality": (0, 1),
}


def _check_ranges(region: Mapping[Feature, Sequence[float]]) -> Mapping[Feature, Sequence[float]]:
    for feature, (low, high) in region.items():
        least, most = LIMITS[feature]
        if not low <= high:
            raise ValueError(f"the range of {feature} must run from its lower end to its higher one")
        if high < least or low > most:
            raise ValueError(f"{feature} lies between {least} and {most}, so nothing has {low:g} to {high:g}")
    return region


Ranges = Mapping[Feature, Sequence[float]]
"""Inclusive (low, high) per feature. A pattern is an inlier when it is inside all of them."""
Region = Annotated[dict[Feature, tuple[float, float]], AfterValidator(_check_ranges)]
"""`Ranges` as a field of settings or of an action."""


def inliers(features: NDArray[np.float32], region: Ranges) -> NDArray[np.bool_]:
    inside = np.ones(len(features), bool)
    for feature, (low, high) in region.items():
        values = features[:, FEATURES.index(feature)]
        inside &= (values >= np.float32(low)) & (values <= np.float32(high))
    return inside


def describe(region: Ranges) -> str:
    """The text that `parse` reads."""
    return ",".join(f"{name}={region[name][0]:g}:{region[name][1]:g}" for name in FEATURES if name in region)


def parse(text: str) -> Ranges:
    """Reads `volume=0.6:0.7,contrast=0.2:`, where a missing end is open."""
    region: dict[Feature, Sequence[float]] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, ends = part.partition("=")
        feature = next((known for known in FEATURES if known == name.strip().lower()), None)
        if feature is None:
            raise UserError(f"cannot read {part!r}: give FEATURE=LOW:HIGH with one of {', '.join(FEATURES)}")
        if feature in region:
            raise UserError(f"{feature} has two ranges; give one for each feature")
        try:
            pairs = zip(ends.split(":"), LIMITS[feature], strict=True)
            region[feature] = tuple(float(end.strip() or limit) for end, limit in pairs)
        except ValueError:
            raise UserError(f"cannot read {part!r}: write a range like volume=0.6:0.7") from None
    try:
        return _check_ranges(region)
    except ValueError as error:
        raise UserError(str(error)) from None
