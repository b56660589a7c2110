"""Times whole report commands, from start of process to last file: python -m benchmarks.report"""

import argparse
import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.commands import measure
from evostudy.common.pictures import encode

CONDITIONS = ("deep_ie", "style_ie")
CODEBOOK = [
    ("measures.csv", "target_distance", "continuous", "Distance to the target", "outcome"),
    ("measures.csv", "total_generations", "count", "Total generations", "outcome"),
    ("measures.csv", "best_generation", "count", "Generation of the chosen picture", "outcome"),
    ("measures.csv", "generation_ratio", "continuous", "Generation ratio", "outcome"),
    ("measures.csv", "success", "rating", "Self-rated success", "outcome"),
    ("measures.csv", "usefulness", "rating", "Perceived usefulness", "outcome"),
    ("measures.csv", "seconds", "continuous", "Time on task (s)", "info"),
    ("participants.csv", "minutes", "continuous", "Minutes taken", "info"),
    ("participants.csv", "input_device", "category", "Input device", "info"),
    ("participants.csv", "better", "preference", "Which version was better?", "outcome"),
    ("participants.csv", "why", "text", "Why?", "info"),
]


def synthetic_export(
    folder: Path,
    people: int,
    *,
    conditions: Sequence[str] = CONDITIONS,
    sequences: Sequence[str] = ("AB", "BA"),
    design: str = "crossover",
    dropout: float = 0.1,
    events_each: int = 40,
    picture_pixels: int = 0,
    study: Mapping[str, Any] | None = None,
) -> Path:
    """An export of made-up numbers: later conditions score higher, and some people leave after period 1."""
    rng = np.random.default_rng(people)
    orders = {label: [conditions[ascii_uppercase.index(letter)] for letter in label] for label in sequences}
    person_rows, measure_rows = [], []
    for index in range(people):
        name, label = f"p{index:05}", sequences[index % len(sequences)]
        leaves = design == "crossover" and rng.random() < dropout
        skill = rng.normal()
        for period, condition in enumerate(orders[label][: 1 if leaves else None], 1):
            level = skill + 0.7 * conditions.index(condition) + 0.2 * period
            total = int(rng.integers(4, 21))
            best = int(rng.binomial(total - 1, 0.7)) + 1
            ratings = np.clip(np.rint(2.6 + 0.7 * level + rng.normal(0, 0.7, 2)), 1, 5)
            distance, seconds = 0.5 - 0.04 * level + rng.normal(0, 0.04), rng.gamma(9, 30)
            keys = (name, label, period if design == "crossover" else 1, condition)
            measure_rows.append((*keys, distance, total, best, best / total, *ratings, seconds))
        ending = ("idle", orders[label][1]) if leaves else ("finished", "")
        answers = (
            ("", "")
            if leaves
            else (rng.choice([*conditions, conditions[-1], "none"]), "It kept what I liked.")
        )
        person_rows.append(
            (name, label, *ending, "", 0, rng.gamma(12, 1), rng.choice(["mouse", "touch"]), *answers)
        )

    names = [entry[1] for entry in CODEBOOK]
    measures = pd.DataFrame(
        measure_rows, columns=["participant", "sequence", "period", "condition", *names[:7]]
    )
    own = ["participant", "sequence", "status", "condition_in_progress", "excluded", "excluded_after_reveal"]
    participants = pd.DataFrame(person_rows, columns=[*own, *names[7:]])
    events = measures.loc[measures.index.repeat(events_each // 2), ["participant", "period", "condition"]]
    tables = {
        "measures": measures,
        "participants": participants,
        "responses": participants[["participant"]].assign(
            condition="", question="why", answer=participants["why"]
        ),
        "events": events.assign(kind="select", wait_ms=rng.gamma(8, 30, len(events)).round(), think_ms=4000),
        "codebook": pd.DataFrame(CODEBOOK, columns=["file", "column", "type", "label", "role"]).assign(
            meaning="", minimum="", maximum="", scale="", reversed=0
        ),
    }
    (folder / "pictures").mkdir(parents=True)
    for file, table in tables.items():
        table.to_csv(folder / f"{file}.csv", index=False, encoding="utf-8-sig")
    if picture_pixels:
        blocks = rng.integers(0, 200, (8, 8, 3)).repeat(picture_pixels // 8, 0).repeat(picture_pixels // 8, 1)
        first = folder / "picture.png"
        first.write_bytes(encode((blocks + rng.integers(0, 24, blocks.shape)).astype(np.uint8), "png"))
        for name, period in measures[["participant", "period"]].drop_duplicates().to_numpy():
            os.link(first, folder / "pictures" / f"{name}_period{period}.png")
    facts = {
        "title": "Synthetic study",
        "design": design,
        "conditions": list(conditions),
        "sequences": orders,
    }
    facts |= {"plan": {"primary": "success"}, "simulated": True, **(study or {})}
    (folder / "study.json").write_text(json.dumps(facts))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, nargs="+", default=[60, 10_000])
    on_export = (
        "import sys, pathlib; from evostudy.analysis.report import write_report; "
        "write_report(*map(pathlib.Path, sys.argv[1:]))"
    )
    for people in parser.parse_args().participants:
        with tempfile.TemporaryDirectory() as scratch:
            export, out = (
                synthetic_export(Path(scratch, "export"), people, picture_pixels=256),
                Path(scratch, "out"),
            )
            analyze = measure("-m", "evostudy", "analyze", export / "measures.csv", "--out", out)
            report = measure("-c", on_export, export, out)
            print(f"{people:6,} participants: analyze {analyze}; report on an export {report}")


if __name__ == "__main__":
    main()
