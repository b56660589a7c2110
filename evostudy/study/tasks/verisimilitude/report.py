from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evostudy.common.sections import Block, Cell, Paragraph, Plot, Section, Table
from evostudy.study.tasks.base import Data, Period
from evostudy.study.tasks.paint.measures import DELAYS, delay_section
from evostudy.study.tasks.verisimilitude.scoring import LifeLike, life_like

STAND_INS = (
    "These were the built-in stand-ins, whose “human” works this program made too: this is no finding. "
)


def rate_sections(periods: Sequence[Period]) -> list[Section]:
    """One for each condition, since each has its own sets. In free play, a judge's first go counts."""
    judges: dict[str | None, dict[str, Period]] = {}
    for period in periods:
        judges.setdefault(period.condition, {}).setdefault(period.participant, period)
    return [
        _rate_section(list(own.values()), "Verisimilitude" + (f": {condition}" if len(judges) > 1 else ""))
        for condition, own in judges.items()
    ]


def _rate_section(periods: Sequence[Period], title: str) -> Section:
    set_size = len(periods[0].state["plan"][0]["order"])
    caution = STAND_INS if periods[0].state["stand_ins"] else ""
    picks = [sorted(period.state["picks"], key=lambda pick: pick["set"]) for period in periods]
    missed = np.array([[not pick["found"] for pick in judge] for judge in picks], float)
    artists = np.array([pick["artist"] for pick in picks[0]])
    overall = life_like(missed, set_size)
    groups = {str(artist): missed[:, artists == artist] for artist in dict.fromkeys(artists)}
    rows = [_row(artist, group, set_size) for artist, group in groups.items()] if len(groups) > 1 else []
    rows.append(_row("All artists", missed, set_size))
    bars = [
        {"Artist": row["Artist"], "Series": series, "Verisimilitude (%)": row[column]}
        for series, column in (("Measured", "Verisimilitude (%)"), ("Blind guessing", "Chance (%)"))
        for row in rows
    ]
    per_set = [
        {
            "Artist": pick["artist"],
            "Machine's work": pick["machine_work"],
            "Missed by (%)": 100 * float(share),
        }
        for pick, share in zip(picks[0], missed.mean(axis=0), strict=True)
    ]
    blocks: list[Block] = [
        Paragraph(
            f"{caution}The verisimilitude rate was {overall.rate:.1f}% (95% interval {overall.low:.1f}% to "
            f"{overall.high:.1f}%). Blind guessing scores {overall.chance:.1f}%, and the highest possible "
            f"rate is {overall.ceiling:.1f}%. The result: {_verdict(overall)}."
        ),
        Paragraph(
            "The rate is equation 9 of CreativeBioMan: the share of picks that missed the machine's work, "
            "times the share of human works in a set. Intervals allow for each judge seeing many sets and "
            "each set being seen by many judges; with a single set or judge, they hold for that one alone. "
            "An interval that includes chance does not show that the works are indistinguishable: look at "
            "its lower end. Intervals elsewhere in this report are over judges, for these very sets."
        ),
        Table("Verisimilitude by artist", rows),
        Plot(
            "Verisimilitude beside chance", bars, x="Artist", y="Verisimilitude (%)", by="Series", kind="bar"
        ),
        Table("Each set", per_set),
    ]
    return Section(title, blocks)


def _row(artist: str, missed: np.ndarray, set_size: int) -> dict[str, Cell]:
    score = life_like(missed, set_size)
    return {
        "Artist": artist,
        "Judges": missed.shape[0],
        "Sets": missed.shape[1],
        "Verisimilitude (%)": score.rate,
        "95% interval": f"{score.low:.1f} to {score.high:.1f}",
        "Chance (%)": score.chance,
        "Result": _verdict(score),
    }


def _verdict(score: LifeLike) -> str:
    if score.high < score.chance:
        return "found more often than by guessing"
    return (
        "found less often than by guessing"
        if score.low > score.chance
        else "no clear difference from guessing"
    )


def read_delays(path: Path) -> list[tuple[str, Data]]:
    from evostudy.common.tables import read_table

    sheet = read_table(path)
    testers = sheet.text(sheet.find("artist") or "participant")
    seconds = {column: sheet.numbers(column).dropna() for column in DELAYS}
    return [
        (name, {key: values.get(row) for key, values in seconds.items()}) for row, name in testers.items()
    ]


def delays(path: Path | None) -> Section:
    if path:
        return delay_section(read_delays(path))
    missing = (
        "Transport, training and testing delays arise while the paintings are made, and none were supplied. "
        "To show them here, set the task's option “delays” to the measures.csv of the painting study."
    )
    return Section("Delays", [Paragraph(missing)])
