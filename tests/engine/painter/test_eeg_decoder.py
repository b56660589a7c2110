from dataclasses import replace

import numpy as np
import pytest

from benchmarks.bioman import motor_imagery
from evostudy.common.errors import UserError
from evostudy.engine.painter.eeg.classifiers import CLASSIFIERS
from evostudy.engine.painter.eeg.decoder import Decoder, validate
from evostudy.engine.painter.eeg.files import read_recording
from evostudy.engine.painter.eeg.recording import Span
from evostudy.engine.painter.eeg.trials import cut_trials
from evostudy.engine.painter.styles import STYLES
from tests.painting import csv_file, eeg_table


def recording(seed, *arguments, **options):
    return read_recording(f"run{seed}.csv", csv_file(eeg_table(seed, *arguments, **options)))


@pytest.fixture(scope="module")
def real_trials(shared_data):
    return motor_imagery(shared_data / "eeg")


@pytest.fixture(scope="module")
def decoder():
    return Decoder.train(cut_trials([recording(seed) for seed in range(3)]))


def test_real_motor_imagery_is_half_right_on_held_out_pairs_of_runs(real_trials):
    assert real_trials.windows.shape == (90, 22, 640)
    assert list(real_trials.folds) == [0] * 30 + [1] * 30 + [2] * 30
    decoder = Decoder.train(real_trials)
    assert decoder.score.accuracy == max(score.accuracy for score in decoder.scores.values()) >= 0.5
    assert decoder.score.chance == pytest.approx(0.25, abs=0.01)
    assert decoder.score.beats_chance


def test_shuffled_labels_score_chance(real_trials):
    rng = np.random.default_rng(0)
    shuffled = (replace(real_trials, classes=rng.permutation(real_trials.classes)) for _ in range(5))
    accuracies = [validate(CLASSIFIERS["covariance"], trials).accuracy for trials in shuffled]
    assert np.mean(accuracies) == pytest.approx(0.25, abs=0.05)


def test_both_classifiers_learn_a_clear_rhythm(decoder):
    assert [score.accuracy for score in decoder.scores.values()] == [1, 1]
    # Wilson's lower limit for n of n is n / (n + z²).
    assert decoder.score.low == pytest.approx(24 / (24 + 1.96**2), abs=1e-4)


@pytest.mark.parametrize("style", STYLES)
def test_a_new_recording_gets_the_style_that_was_imagined(decoder, style):
    assert decoder.classify(decoder.windows(recording(9, [style] * 2))) == style


def test_a_faster_recording_with_channels_in_another_order_is_understood(decoder):
    slow = recording(9, ["sketch"])
    fast = replace(slow, rate=512, channels=slow.channels[::-1], signals=slow.signals[::-1].repeat(4, axis=1))
    assert decoder.classify(decoder.windows(fast)) == "sketch"


def test_noise_is_called_no_better_than_chance():
    verdict = Decoder.train(cut_trials([recording(seed, strength=0) for seed in range(2)])).verdict()
    assert verdict.endswith("That is no better than chance.")


def test_always_answering_the_commonest_style_does_not_beat_chance():
    class Lazy:
        def describe(self, windows, rate):
            return windows

        def fit(self, described, classes):
            return lambda windows: np.tile([1, 0], (len(windows), 1))

    score = validate(Lazy(), cut_trials([recording(seed, ["oil"] * 9 + ["sketch"]) for seed in range(2)]))
    assert (score.accuracy, score.chance, score.beats_chance) == (0.9, 0.9, False)


def test_a_long_session_with_one_label_counts_as_one_trial():
    sessions = [
        replace(recording(seed, [style] * 4), spans=(Span(0, 20, style),))
        for seed, style in enumerate(["oil", "oil", "sketch", "sketch"])
    ]
    trials = cut_trials(sessions)
    assert (len(trials.windows), list(trials.folds)) == (20, [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda run: replace(run, channels=("C3", "C4", "P3", "P4")), "run1.csv lacks the channels O1, O2"),
        (lambda run: replace(run, signals=run.signals[:, :-300]), "from 36 s on.*cut short"),
        (lambda run: replace(run, signals=run.signals * 0), "flat"),
        (lambda run: replace(run, spans=(Span(1, 4, "T1"),)), "its labels are: T1"),
        (lambda run: replace(run, spans=run.spans[:3]), "only one recording has trials of cartoon"),
        (lambda run: replace(run, spans=(Span(1, 1, "oil"),)), "each needs 2 s"),
        (
            lambda run: replace(run, spans=(*run.spans, Span(1.5, 0, "oil"))),
            "0.5 s before .* the next begins",
        ),
        (lambda run: replace(recording(0), name="copy.csv"), "hold the same EEG"),
    ],
)
def test_recordings_that_cannot_be_validated_say_why(spoil, message):
    with pytest.raises(UserError, match=message):
        cut_trials([recording(0), spoil(recording(1))])
