"""Two per-person classifiers. Each describes windows one by one, then learns from the descriptions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from evostudy.engine.painter.eeg.features import Floats, frame_features

Predictor = Callable[[Floats], Floats]
"""Described windows to [windows, classes] probabilities."""


class Classifier(Protocol):
    title: str

    def describe(self, windows: Floats, rate: float) -> Floats:
        """From [windows, channels, samples]. A description depends on its window alone, so it cannot leak."""

    def fit(self, described: Floats, classes: NDArray[np.intp]) -> Predictor:
        """Classes are numbered from 0, and all occur."""


class Covariance:
    """Channel covariances at 8 to 30 Hz, mapped to their tangent space, into logistic regression."""

    title = "Covariances in tangent space"

    def describe(self, windows: Floats, rate: float) -> Floats:
        from pyriemann.estimation import Covariances

        sections = signal.butter(4, (8, 30), "bandpass", fs=rate, output="sos")
        # The first eighth, 0.5 s of a full window, holds the response to the cue rather than imagery.
        imagery = signal.sosfiltfilt(sections, windows)[..., windows.shape[-1] // 8 :]
        return Covariances("oas").transform(imagery)

    def fit(self, described: Floats, classes: NDArray[np.intp]) -> Predictor:
        from pyriemann.tangentspace import TangentSpace
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        model = make_pipeline(TangentSpace(), LogisticRegression(class_weight="balanced", max_iter=1000))
        return model.fit(described, classes).predict_proba


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, threads only wait for each other: a hundredfold delay on a busy machine."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class Lstm:
    """The paper's classifier: one LSTM layer over a window's frames."""

    title = "LSTM on the paper's features"
    UNITS = 32
    EPOCHS = 60
    ADAM: ClassVar[dict[str, Any]] = {
        "lr": 0.01,
        "weight_decay": 0.01,
        "beta1": 0.9,
        "beta2": 0.999,
        "eps": 1e-8,
        "amsgrad": False,
        "maximize": False,
    }

    def describe(self, windows: Floats, rate: float) -> Floats:
        # Referring to the average channel removes what all electrodes share.
        features = frame_features(windows - windows.mean(axis=1, keepdims=True), rate)
        return features.reshape(*features.shape[:2], -1)

    @_one_thread()
    def fit(self, described: Floats, classes: NDArray[np.intp]) -> Predictor:
        import torch
        from torch import nn
        from torch.optim.adam import adam

        mean, spread = described.mean(axis=(0, 1)), described.std(axis=(0, 1)) + 1e-6
        lstm = nn.LSTM(described.shape[-1], self.UNITS, batch_first=True)
        head = nn.Linear(self.UNITS, int(classes.max()) + 1)
        parameters: list[torch.Tensor] = [*lstm.parameters(), *head.parameters()]
        generator = torch.Generator().manual_seed(0)
        for parameter in parameters:
            nn.init.uniform_(parameter, -0.05, 0.05, generator)

        def standardise(features: Floats) -> torch.Tensor:
            return torch.tensor((features - mean) / spread, dtype=torch.float32)

        def logits(inputs: torch.Tensor) -> torch.Tensor:
            return head(lstm(inputs)[0].mean(dim=1))

        inputs, targets = standardise(described), torch.tensor(classes)
        loss = nn.CrossEntropyLoss(weight=1 / targets.bincount())
        # The class torch.optim.Adam would import the compiler, which takes far longer than this training.
        means, squares = ([torch.zeros_like(each) for each in parameters] for _ in range(2))
        steps = [torch.zeros(()) for _ in parameters]
        for _ in range(self.EPOCHS):
            gradients = list(torch.autograd.grad(loss(logits(inputs), targets), parameters))
            with torch.no_grad():
                adam(parameters, gradients, means, squares, [], steps, **self.ADAM)
        return _one_thread()(lambda features: logits(standardise(features)).softmax(dim=1).detach().numpy())


CLASSIFIERS: dict[str, Classifier] = {"covariance": Covariance(), "lstm": Lstm()}
