from collections.abc import Mapping, Sequence
from statistics import fmean

from evostudy.common.sections import Block, Cell, Paragraph, Plot, Section, Table
from evostudy.study.tasks.base import Column, Data, Period

DELAYS = {
    "transport_seconds": "Transport",
    "training_seconds": "Model training",
    "testing_seconds": "Model testing",
}


def _fact(name: str, meaning: str) -> Column:
    return Column(name, "category", meaning, role="info")


def _figure(name: str, meaning: str) -> Column:
    return Column(name, "continuous", meaning, role="info")


MEASURES = (
    Column("paintings", "count", "Paintings made before one was kept", "Paintings made"),
    _fact("style", "Style of the kept painting: oil, chinese, sketch or cartoon"),
    _fact("style_source", "eeg; chosen (no recording); or chosen_after_eeg (EEG was no better than chance)"),
    _fact(
        "work_source", "Whose work lent the style: own, supplied (the study's) or example (this program's)"
    ),
    _fact("draft_source", "drawn on the screen, or uploaded"),
    _figure("valence", "Mood that shifted the hue, from -1 (cold) to 1 (warm)"),
    _fact("valence_source", "self_report, or column of the recording"),
    _fact("eeg_classifier", "The classifier that validated better: covariance or lstm"),
    Column("eeg_trials", "count", "Labelled trials in the recordings", role="info"),
    _figure("eeg_accuracy", "Share of trials classified rightly, on held-out recordings"),
    _figure("eeg_low", "Lower end of the accuracy's 95% Wilson interval"),
    _figure("eeg_high", "Upper end of the accuracy's 95% Wilson interval"),
    _figure("eeg_chance", "Accuracy of the same answers dealt to the trials at random"),
    _figure("eeg_lstm_accuracy", "Held-out accuracy of the paper's LSTM, whichever classifier was used"),
    _figure("transport_seconds", "Mean wait for an upload or a painting, less the server's work on it"),
    _figure("training_seconds", "Time to train the classifier in use, features included"),
    _figure("testing_seconds", "Time to classify the imagined recording, features included"),
)


def measure(state: Data) -> dict[str, Cell]:
    kept = state["paintings"][state["kept"]]
    reading = state["reading"] or {}
    return {
        "paintings": len(state["paintings"]),
        **{
            f"eeg_{key}": reading.get(key)
            for key in ("classifier", "trials", "accuracy", "low", "high", "chance")
        },
        "eeg_lstm_accuracy": reading.get("accuracies", {}).get("lstm"),
        "transport_seconds": fmean(state["transports"]) if state["transports"] else None,
        "training_seconds": reading.get("training_seconds"),
        "testing_seconds": reading.get("testing_seconds"),
    } | {column.name: kept[column.name] for column in MEASURES if column.name in kept}


def sections(periods: Sequence[Period]) -> list[Section]:
    rows = [{"participant": period.participant} | measure(period.state) for period in periods]
    from_eeg = sum(row["style_source"] == "eeg" for row in rows)
    on_examples = sum(row["work_source"] == "example" for row in rows)
    blocks: list[Block] = [
        Paragraph(
            f"EEG picked the style of {from_eeg} of the {len(rows)} kept paintings; for the others the "
            f"person chose it. Paintings in the style of an example made by this program: {on_examples}."
        ),
    ]
    if recorded := [row for row in rows if row["eeg_classifier"]]:
        blocks.append(Table("EEG accuracy on held-out recordings", [_accuracy(row) for row in recorded]))
    return [Section("Paintings", blocks), delay_section([(str(row["participant"]), row) for row in rows])]


def _accuracy(row: Data) -> dict[str, Cell]:
    return {
        "Participant": row["participant"],
        "Classifier": row["eeg_classifier"],
        "Trials": row["eeg_trials"],
        "Accuracy (%)": 100 * row["eeg_accuracy"],
        "95% interval": f"{row['eeg_low']:.0%} to {row['eeg_high']:.0%}",
        "Chance (%)": 100 * row["eeg_chance"],
        "Result": "better than chance" if row["eeg_low"] > row["eeg_chance"] else "no better than chance",
        "LSTM (%)": 100 * row["eeg_lstm_accuracy"],
    }


def delay_section(testers: Sequence[tuple[str, Mapping[str, Cell]]]) -> Section:
    """The three delays of the paper's Figure 4(b), for each named tester."""
    published = ("0.6 to 0.8", "1 to 1.3", "under 0.05")
    summary: list[dict[str, Cell]] = []
    points: list[dict[str, Cell]] = []
    for (column, title), in_paper in zip(DELAYS.items(), published, strict=True):
        known = [(name, float(value)) for name, row in testers if (value := row.get(column)) is not None]
        points += [{"Tester": name, "Delay": title, "Seconds": value} for name, value in known]
        values = [value for _, value in known]
        summary.append(
            {
                "Delay": title,
                "Measurements": len(values),
                "Mean (s)": fmean(values) if values else None,
                "Longest (s)": max(values, default=None),
                "In the paper (s)": in_paper,
            }
        )
    blocks: list[Block] = [
        Paragraph("Transport is timed in the painter's browser; training and testing need EEG."),
        Table("The three delays", summary),
    ]
    if points:
        blocks.append(Plot("Delays by tester", points, x="Tester", y="Seconds", by="Delay", kind="bar"))
    return Section("Delays", blocks)
