from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evostudy.common.errors import UserError

MAX_CHANNELS = 256


@dataclass(frozen=True)
class Span:
    """A labelled stretch of a recording, in seconds. A marker has no duration."""

    onset: float
    duration: float
    label: str


@dataclass(frozen=True)
class Recording:
    name: str
    rate: float
    channels: tuple[str, ...]
    signals: NDArray[np.floating]
    """[channels, samples]"""
    spans: tuple[Span, ...] = ()
    valence: float | None = None
    """The mean of a column or channel of that name, where there is one."""

    def __post_init__(self) -> None:
        if not 2 <= len(self.channels) <= MAX_CHANNELS:
            raise UserError(
                f"{self.name} has {len(self.channels)} EEG channels; 2 to {MAX_CHANNELS} are needed"
            )
        if not self.rate > 100:
            raise UserError(
                f"{self.name} has {self.rate:g} samples a second, and a 50 Hz filter needs more than 100; "
                "export the raw EEG at its full rate"
            )
        if self.valence is not None and not -1 <= self.valence <= 1:
            raise UserError(f"the valence in {self.name} averages {self.valence:g}; give it from -1 to 1")

    @property
    def seconds(self) -> float:
        return self.signals.shape[1] / self.rate

    def select(self, channels: Sequence[str]) -> NDArray[np.floating]:
        rows = {channel.casefold(): row for row, channel in enumerate(self.channels)}
        if missing := [channel for channel in channels if channel.casefold() not in rows]:
            raise UserError(
                f"{self.name} lacks the channels {', '.join(missing)}; "
                "use the same headset and electrodes for every recording"
            )
        return self.signals[[rows[channel.casefold()] for channel in channels]]


def marked_spans(markers: Sequence[str] | NDArray[np.str_], rate: float) -> tuple[Span, ...]:
    """One span for each run of a label in a marker column. Blank and 0 mean no label."""
    labels = np.asarray(markers)
    starts = np.flatnonzero(np.r_[True, labels[1:] != labels[:-1]])
    lengths = np.diff(starts, append=len(labels))
    return tuple(
        # A trigger is a pulse of a few samples, which says when a trial starts but not how long it lasts.
        Span(start / rate, length / rate if length > rate / 2 else 0, str(labels[start]))
        for start, length in zip(starts, lengths, strict=True)
        if labels[start] not in ("", "0")
    )
