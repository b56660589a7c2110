"""CreativeBioMan: accuracy and delays of both classifiers, and the time to paint.

Needs ../shared/data/eeg and ../shared/data/paintings.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from evostudy.engine.painter.eeg.classifiers import CLASSIFIERS
from evostudy.engine.painter.eeg.decoder import validate
from evostudy.engine.painter.eeg.features import FRAME, complexity
from evostudy.engine.painter.eeg.files import read_recording, recordings_in
from evostudy.engine.painter.eeg.labels import apply_labels
from evostudy.engine.painter.eeg.trials import Trials, cut_trials
from evostudy.engine.painter.examples.scenes import flat, landscape
from evostudy.engine.painter.transfer import shift_hue, transfer
from evostudy.engine.painter.uploads import read_picture

DATA = Path(__file__).parents[2] / "shared" / "data"
SHUFFLES = 8


def motor_imagery_labels() -> str:
    """Left fist, right fist, both fists and both feet stand for the four styles."""
    rows = [f"S001R{run:02},T1,oil\nS001R{run:02},T2,chinese" for run in (4, 8, 12)]
    rows += [f"S001R{run:02},T1,sketch\nS001R{run:02},T2,cartoon" for run in (6, 10, 14)]
    return "\n".join(["recording,label,style", *rows])


def motor_imagery(folder: Path) -> Trials:
    recordings = [read_recording(path.name, path.read_bytes()) for path in recordings_in(folder)]
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "labels.csv")
        table.write_text(motor_imagery_labels())
        return cut_trials(apply_labels(recordings, table))


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def report_classifier(name: str, trials: Trials) -> None:
    classifier, rate = CLASSIFIERS[name], trials.windowing.rate
    score = validate(classifier, trials)
    rng = np.random.default_rng(0)
    shuffled = [
        validate(classifier, replace(trials, classes=rng.permutation(trials.classes))).accuracy
        for _ in range(SHUFFLES)
    ]
    training = seconds(lambda: classifier.fit(classifier.describe(trials.windows, rate), trials.classes))
    predict = classifier.fit(classifier.describe(trials.windows, rate), trials.classes)
    testing = seconds(lambda: predict(classifier.describe(trials.windows[:1], rate)), 30)
    print(
        f"{name}: {score.accuracy:.1%} ({score.low:.0%} to {score.high:.0%}), chance {score.chance:.1%}, "
        f"shuffled labels {np.mean(shuffled):.1%}; training {training:.3f} s, a trial {testing * 1000:.1f} ms"
    )


def report_features(trials: Trials) -> None:
    import antropy

    frames = np.ascontiguousarray(trials.windows[:4, :, :FRAME].reshape(-1, FRAME))
    ours = seconds(lambda: complexity(frames))
    theirs = seconds(lambda: [(antropy.app_entropy(each), antropy.sample_entropy(each)) for each in frames])
    print(f"a trial's 88 frames: {ours * 1000:.1f} ms; antropy, entropies alone, {theirs * 1000:.1f} ms")


def report_painting() -> None:
    work, photograph = (
        read_picture(name, (DATA / "paintings" / name).read_bytes())
        for name in ("oil_van_gogh_starry_night.jpg", "oil_turner_shipwreck.jpg")
    )
    drawing = flat(landscape(np.random.default_rng(0)), 512, line=7, coloured=False)
    for kind, draft in {"photograph": photograph[:512, :512], "drawing": drawing}.items():
        taken = seconds(lambda draft=draft: shift_hue(transfer(draft, work), 0.5), 2)
        print(f"512 x 512 painting from a {kind}: {taken:.2f} s")


if __name__ == "__main__":
    real_trials = motor_imagery(DATA / "eeg")
    for classifier_name in CLASSIFIERS:
        report_classifier(classifier_name, real_trials)
    report_features(real_trials)
    report_painting()
