"""Reads a style from uploaded recordings. Only the result is kept, never the recordings."""

import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np

from evostudy.common.errors import UserError
from evostudy.engine.painter.eeg.classifiers import CLASSIFIERS
from evostudy.engine.painter.eeg.decoder import Decoder
from evostudy.engine.painter.eeg.files import read_recording
from evostudy.engine.painter.eeg.labels import apply_labels
from evostudy.engine.painter.eeg.trials import cut_trials
from evostudy.study.tasks.base import Data
from evostudy.study.tasks.paint.actions import ReadEeg

MAX_SAMPLES = 60_000_000


def warm_up() -> None:
    """Imports and compiles what the classifiers need, which would otherwise be one person's wait."""
    windows = np.random.default_rng(0).normal(size=(2, 2, 256))
    for classifier in CLASSIFIERS.values():
        classifier.fit(classifier.describe(windows, 128), np.arange(2))


def read_style(action: ReadEeg) -> Data:
    """`style` is None when the better classifier is no better than chance."""
    imagined = read_recording(action.imagined.name, action.imagined.content)
    recordings = []
    for upload in action.recordings:
        # People select a whole folder's files, and the recording to classify must not be trained on.
        if upload != action.labels:
            recording = read_recording(upload.name, upload.content)
            if not np.array_equal(recording.signals, imagined.signals):
                recordings.append(recording)
        if sum(recording.signals.size for recording in recordings) > MAX_SAMPLES:
            raise UserError(f"the recordings hold over {MAX_SAMPLES // 10**6} million values; use fewer")
    if not recordings:
        raise UserError("the labelled recordings must be other files than the one to classify")
    if action.labels:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(
                folder, "labels.xlsx" if action.labels.name.lower().endswith(".xlsx") else "labels.csv"
            )
            table.write_bytes(action.labels.content)
            recordings = apply_labels(recordings, table)
    decoder = Decoder.train(cut_trials(recordings))
    started = time.perf_counter()
    style = decoder.classify(decoder.windows(imagined))
    return {
        "style": style if decoder.score.beats_chance else None,
        "classifier": decoder.in_use,
        "trials": len(decoder.trials.classes),
        **asdict(decoder.score),
        "accuracies": {name: score.accuracy for name, score in decoder.scores.items()},
        "valence": imagined.valence,
        "training_seconds": decoder.training_seconds,
        "testing_seconds": time.perf_counter() - started,
    }
