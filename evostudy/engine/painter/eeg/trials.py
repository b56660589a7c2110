"""Cuts labelled recordings into equal windows, and groups the recordings for validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from evostudy.common.errors import UserError
from evostudy.engine.painter.eeg.features import FRAME, Floats
from evostudy.engine.painter.eeg.recording import Recording, Span
from evostudy.engine.painter.styles import STYLES, Style, style_named

MOTOR_CHANNELS = (
    *("Fz", "FC3", "FC1", "FCz", "FC2", "FC4", "C5", "C3", "C1", "Cz", "C2"),
    *("C4", "C6", "CP3", "CP1", "CPz", "CP2", "CP4", "P1", "Pz", "P2", "POz"),
)
"""The usual 22-channel layout for imagery. The paper gives the count and not the names."""
WINDOW_SECONDS = 4
TOP_RATE = 256
"""Faster recordings are resampled: 256 of their samples would be too short to resolve the delta band."""
MAX_WINDOWS = 3000


@dataclass(frozen=True)
class Windowing:
    """What a classifier expects of a window."""

    channels: tuple[str, ...]
    rate: float
    samples: int

    def cut(self, recording: Recording, spans: Sequence[Span]) -> list[Floats]:
        """For each span, as many [channels, samples] windows as fit."""
        ratio = Fraction(self.rate / recording.rate).limit_denominator(1000)
        signals = recording.select(self.channels)
        signals = resample_poly(signals, ratio.numerator, ratio.denominator, axis=1, padtype="line")
        cuts = []
        for span in spans:
            start = round(span.onset * self.rate)
            stretch = signals[:, start : start + round(span.duration * self.rate)]
            count = stretch.shape[1] // self.samples
            if span.onset < 0 or not count:
                raise UserError(
                    f"{recording.name} does not hold {self.samples / self.rate:.3g} s of EEG from "
                    f"{span.onset:g} s on: it lasts {recording.seconds:.1f} s. Check whether it was cut short"
                )
            windows = np.stack(np.split(stretch[:, : count * self.samples], count, axis=1), dtype=float)
            if not np.ptp(windows, axis=2).any(axis=1).all():
                raise UserError(
                    f"every channel of {recording.name} is flat after {span.onset:g} s; check the electrodes"
                )
            cuts.append(windows)
        return cuts


@dataclass(frozen=True)
class Trials:
    """A trial is one labelled span. A long one has several windows, which are scored together."""

    windowing: Windowing
    styles: tuple[Style, ...]
    windows: Floats
    """[windows, channels, samples]"""
    trial_of_window: NDArray[np.intp]
    classes: NDArray[np.intp]
    """For each trial, an index into `styles`."""
    folds: NDArray[np.intp]
    """For each trial. All trials of a recording share a fold."""


def cut_trials(recordings: Sequence[Recording], channels: Sequence[str] = ()) -> Trials:
    """Every span whose label names a style is a trial; others, such as rest, are left out."""
    _refuse_copies(recordings)
    labelled = [_styled_spans(recording) for recording in recordings]
    rate = min(TOP_RATE, *(recording.rate for recording in recordings))
    shortest = min(span.duration for spans in labelled for span in spans)
    samples = round(min(WINDOW_SECONDS, shortest) * rate)
    if samples < FRAME:
        raise UserError(
            f"one trial lasts {shortest:.3g} s before it ends or the next begins; "
            f"each needs {FRAME / rate:.3g} s"
        )
    if sum(span.duration * rate // samples for spans in labelled for span in spans) > MAX_WINDOWS:
        raise UserError(f"the trials last over {MAX_WINDOWS * samples / rate / 60:.0f} minutes; use fewer")
    windowing = Windowing(tuple(channels) or _default_channels(recordings), rate, samples)
    cuts = [
        cut for each, spans in zip(recordings, labelled, strict=True) for cut in windowing.cut(each, spans)
    ]
    labels = [span.label for spans in labelled for span in spans]
    styles = tuple(style for style in STYLES if style in labels)
    if len(styles) < 2:
        raise UserError(f"every trial is labelled {styles[0]}; at least two styles are needed")
    folds = _folds([{span.label for span in spans} for spans in labelled])
    return Trials(
        windowing,
        styles,
        np.concatenate(cuts),
        np.repeat(np.arange(len(cuts)), [len(cut) for cut in cuts]),
        np.array([styles.index(label) for label in labels]),
        np.repeat(folds, [len(spans) for spans in labelled]),
    )


def _refuse_copies(recordings: Sequence[Recording]) -> None:
    for index, recording in enumerate(recordings):
        for earlier in recordings[:index]:
            if np.array_equal(earlier.signals, recording.signals):
                raise UserError(f"{earlier.name} and {recording.name} hold the same EEG; leave one out")


def _styled_spans(recording: Recording) -> list[Span]:
    spans = [
        Span(span.onset, span.duration or WINDOW_SECONDS, style)
        for span in recording.spans
        if (style := style_named(span.label))
    ]
    if not spans:
        found = ", ".join(sorted({span.label for span in recording.spans})[:8]) or "none"
        raise UserError(
            f"no label in {recording.name} names a style ({', '.join(STYLES)}); its labels are: {found}. "
            "Add a table of labels with the columns recording, label and style"
        )
    spans.sort(key=lambda span: span.onset)
    # Trials that shared samples would not be separate evidence, so each ends where the next begins.
    ends = [*(span.onset for span in spans[1:]), np.inf]
    return [
        replace(span, duration=min(span.duration, end - span.onset))
        for span, end in zip(spans, ends, strict=True)
    ]


def _default_channels(recordings: Sequence[Recording]) -> tuple[str, ...]:
    fullest = max((recording.channels for recording in recordings), key=len)
    has_layout = {name.casefold() for name in MOTOR_CHANNELS} <= {name.casefold() for name in fullest}
    return MOTOR_CHANNELS if has_layout else fullest


def _folds(styles_held: Sequence[set[str]]) -> list[int]:
    """Each recording goes to the first fold that lacks its styles, so that folds hold all styles alike."""
    counts = Counter(style for styles in styles_held for style in styles)
    if lonely := [style for style in STYLES if counts[style] == 1]:
        raise UserError(
            f"only one recording has trials of {', '.join(lonely)}; record each style in at least two, "
            "so that accuracy can be tested on a recording that training never saw"
        )
    held: list[set[str]] = [set() for _ in styles_held]
    folds = []
    for styles in styles_held:
        fold = next(index for index, taken in enumerate(held) if not taken & styles)
        held[fold] |= styles
        folds.append(fold)
    return folds
