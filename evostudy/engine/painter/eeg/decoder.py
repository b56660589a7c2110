"""Validates both classifiers on held-out recordings, and trains the better one."""

import time
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from evostudy.engine.painter.eeg.classifiers import CLASSIFIERS, Classifier, Predictor
from evostudy.engine.painter.eeg.features import Floats
from evostudy.engine.painter.eeg.recording import Recording, Span
from evostudy.engine.painter.eeg.trials import Trials
from evostudy.engine.painter.styles import Style


@dataclass(frozen=True)
class Score:
    accuracy: float
    low: float
    high: float
    """The ends of a 95% Wilson interval over trials."""
    chance: float
    """The accuracy of the same answers dealt to the trials at random: 1/4 for four equally common styles."""

    @property
    def beats_chance(self) -> bool:
        """A one-sided test at 2.5%, which leaves 5% for having picked the better of two classifiers."""
        return self.low > self.chance


def validate(classifier: Classifier, trials: Trials) -> Score:
    """Each fold of recordings is classified by a model trained on the other folds."""
    described = classifier.describe(trials.windows, trials.windowing.rate)
    classes, folds = trials.classes[trials.trial_of_window], trials.folds[trials.trial_of_window]
    votes = np.zeros((len(trials.classes), len(trials.styles)))
    for fold in np.unique(folds):
        held = folds == fold
        predict = classifier.fit(described[~held], classes[~held])
        np.add.at(votes, trials.trial_of_window[held], predict(described[held]))
    answers = votes.argmax(axis=1)
    hits = answers == trials.classes
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    chance = np.mean(answers[:, None] == trials.classes)
    return Score(float(hits.mean()), float(low), float(high), float(chance))


@dataclass(frozen=True)
class Decoder:
    """One person's classifier."""

    trials: Trials
    scores: dict[str, Score]
    in_use: str
    predict: Predictor
    training_seconds: float
    """For the classifier in use on all trials, features included."""

    @classmethod
    def train(cls, trials: Trials) -> "Decoder":
        scores = {name: validate(classifier, trials) for name, classifier in CLASSIFIERS.items()}
        in_use = max(scores, key=lambda name: scores[name].accuracy)
        started = time.perf_counter()
        described = CLASSIFIERS[in_use].describe(trials.windows, trials.windowing.rate)
        predict = CLASSIFIERS[in_use].fit(described, trials.classes[trials.trial_of_window])
        return cls(trials, scores, in_use, predict, time.perf_counter() - started)

    @property
    def score(self) -> Score:
        return self.scores[self.in_use]

    def verdict(self) -> str:
        score = self.score
        figures = (
            f"The classifier was right on {score.accuracy:.0%} of {len(self.trials.classes)} trials from "
            f"recordings it had not seen (95% interval {score.low:.0%} to {score.high:.0%}; "
            f"chance {score.chance:.0%})."
        )
        return f"{figures} That is {'better' if score.beats_chance else 'no better'} than chance."

    def windows(self, recording: Recording) -> Floats:
        """All of a recording made while imagining one painting."""
        return self.trials.windowing.cut(recording, [Span(0, recording.seconds, "")])[0]

    def classify(self, windows: Floats) -> Style:
        described = CLASSIFIERS[self.in_use].describe(windows, self.trials.windowing.rate)
        return self.trials.styles[self.predict(described).mean(axis=0).argmax()]
