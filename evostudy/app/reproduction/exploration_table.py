"""The exploration paper's Table 1, checked against itself and against its text."""

from evostudy.app.reproduction.checks import Audit, Check, compared, last_digit, published, verdict

PAPER = "exploration"

# How many times NRAB's acceptance is that of its rivals, by section 6.4; of a range, the upper end.
_LEADS = [
    ("Gray-Scott", ("R",), "20"),
    ("Gray-Scott", ("N", "NRA"), "2.4"),
    ("Lenia", ("R",), "2.3"),
    ("Lenia", ("N", "NRA"), "1.6"),
]


def printed_tables() -> Audit:
    rows = published("exploration_table1")
    acceptance = {(row["system"], row["policy"]): float(row["acceptance_percent"]) for row in rows}
    leads = [
        compared(
            "§6.4",
            f"{system}: NRAB's acceptance over that of {' or '.join(rivals)}",
            printed,
            acceptance[system, "NRAB"] / max(acceptance[system, rival] for rival in rivals),
        )
        for system, rivals, printed in _LEADS
    ]
    return Audit([*map(_time_per_inlier, rows), *leads])


def _time_per_inlier(row: dict[str, str]) -> Check:
    inputs = row["ms_per_sample"], row["acceptance_percent"]
    seconds = float(inputs[0]) / float(inputs[1]) / 10
    rounding = seconds * sum(last_digit(printed) / 2 / float(printed) for printed in inputs)
    return Check(
        "Table 1",
        f"{row['system']}, {row['policy']}: seconds per inlier",
        row["seconds_per_inlier"],
        f"{seconds:.3f} ± {rounding:.3f} (time per sample over acceptance, both rounded)",
        verdict(abs(seconds - float(row["seconds_per_inlier"])) <= rounding),
        seconds,
    )
