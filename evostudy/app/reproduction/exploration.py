"""Table 1 and Figures 3 and 4 of "Complex System Exploration with Interactive Human Guidance"."""

import numpy as np

from evostudy.app.reproduction.checks import published, verdict
from evostudy.common.sections import Block, Cell, Paragraph, Plot, Section, Table
from evostudy.engine.media.gray_scott import GrayScott
from evostudy.engine.media.lenia import Lenia
from evostudy.engine.media.system import System
from evostudy.engine.methods.imgep.explorer import INITIAL_SAMPLES, PAPER_REGION, TOTAL_SAMPLES
from evostudy.engine.methods.imgep.policies import POLICIES
from evostudy.engine.methods.imgep.sweep import Arm, Runs, sweep

PAPER = "exploration"

_BALANCES = (0.0, 0.25, 0.5, 0.75, 1.0)
_DIVERSITIES = {"Global diversity": "global_diversity", "Constrained diversity": "constrained_diversity"}
_CURVE_STEP = 50
_AGREES_WITHIN = 0.2


_SYSTEMS: dict[str, type[System]] = {"Gray-Scott": GrayScott, "Lenia": Lenia}
_PRINTED_HOMOGENEOUS = {"Gray-Scott": 90.8, "Lenia": 19.0}

# Each says that the first policy's mean is above the second's.
_CLAIMS = (
    ("NRAB accepts more than NRA", "NRAB", "NRA", "acceptance"),
    ("NRAB accepts more than N", "NRAB", "N", "acceptance"),
    ("N accepts more than R", "N", "R", "acceptance"),
    ("NRA accepts more than R", "NRA", "R", "acceptance"),
    ("N has more global diversity than R", "N", "R", "global_diversity"),
    ("NRA has more global diversity than R", "NRA", "R", "global_diversity"),
    ("NRA has more global diversity than N", "NRA", "N", "global_diversity"),
    ("NRAB has more constrained diversity than R", "NRAB", "R", "constrained_diversity"),
    ("NRAB has more constrained diversity than N", "NRAB", "N", "constrained_diversity"),
    ("NRAB has more constrained diversity than NRA", "NRAB", "NRA", "constrained_diversity"),
    ("Balance 1 has more constrained diversity than balance 0", "1.0", "0.0", "constrained_diversity"),
    ("Balance 0 has more global diversity than balance 1", "0.0", "1.0", "global_diversity"),
)


def sections(*, quick: bool) -> list[Section]:
    seeds = range(2 if quick else 50)
    total = INITIAL_SAMPLES + 2 * _CURVE_STEP if quick else TOTAL_SAMPLES
    arms = {_label(policy): Arm(policy, PAPER_REGION) for policy in POLICIES}
    arms |= {
        str(balance): Arm("nrab", PAPER_REGION, balance) for balance in _BALANCES if balance not in (0, 0.5)
    }
    reading = Paragraph(
        f"Means over {len(seeds)} seeds of {total:,} samples, the first {INITIAL_SAMPLES} random, "
        "with the region at a volume of 0.6 to 0.7. Read literally, the paper does not reproduce. "
        "The settings here were fitted to its figures, so agreement with them is no independent "
        "confirmation: Gray-Scott decays by (f + k)v, "
        "mutates f by 0.003 and counts volume above 0.5, and Lenia's moments enter as logarithms. "
        "The policy `screened` is not in the paper."
        + (" This quick run is too short to compare with the paper." if quick else "")
    )
    found = []
    for name, system in _SYSTEMS.items():
        runs = dict(zip(arms, sweep(system(), list(arms.values()), seeds, total), strict=True))
        # NRAB with no aimed step is NRA, draw for draw.
        runs |= {"0.0": runs["NRA"], "0.5": runs["NRAB"]}
        blocks = [reading, *_verdicts(runs, name), *_figure_3(runs), _figure_4(runs)]
        found.append(Section(f"Guided exploration: {name}", blocks))
    return found


def _label(policy: str) -> str:
    return policy if policy == "screened" else policy.upper()


def _final(runs: Runs, measure: str) -> np.ndarray:
    values = getattr(runs, measure)
    return values if values.ndim == 1 else values[:, -1]


def _verdicts(runs: dict[str, Runs], system: str) -> list[Block]:
    columns = "acceptance_percent", "ms_per_sample", "seconds_per_inlier"
    rows = [row for row in published("exploration_table1") if row["system"] == system]
    printed: dict[str, list[float | None]] = {row["policy"]: [float(row[c]) for c in columns] for row in rows}
    shares: list[tuple[str, float | None, np.ndarray]] = [
        ("Homogeneous under R", _PRINTED_HOMOGENEOUS[system], 100 * runs["R"].homogeneous_share)
    ]
    times: list[dict[str, Cell]] = []
    for label in map(_label, POLICIES):
        acceptance, milliseconds, seconds = printed.get(label, [None, None, None])
        accepted, per_sample = runs[label].acceptance, float(runs[label].seconds_per_sample.mean())
        shares.append((f"Acceptance of {label}", acceptance, 100 * accepted))
        times.append(
            {
                "Policy": label,
                "Paper, ms a sample": milliseconds,
                "Here, ms a sample": 1000 * per_sample,
                "Paper, ms an inlier": seconds and 1000 * seconds,
                "Here, ms an inlier": 1000 * per_sample / accepted.mean() if accepted.any() else None,
            }
        )
    rates = [
        {
            "Quantity": quantity,
            "Paper, %": paper,
            "Here, %": here.mean(),
            "SD between seeds": here.std(ddof=1),
            "Verdict": paper and verdict(abs(here.mean() / paper - 1) <= _AGREES_WITHIN),
        }
        for quantity, paper, here in shares
    ]
    claims = [
        _check(claim, _final(runs[a], measure), _final(runs[b], measure)) for claim, a, b, measure in _CLAIMS
    ]
    failed = [
        f"{row['Quantity']} is {row['Here, %']:.2f}%, where the paper has {row['Paper, %']}%."
        for row in rates
        if row["Verdict"] == "differs"
    ] + [f"Not borne out: {row['Claim']}." for row in claims if row["Verdict"] == "differs"]
    return [
        Paragraph("What does not reproduce: " + (" ".join(failed) or "nothing that is checked below.")),
        Table(f"Table 1, acceptance. A value agrees within {_AGREES_WITHIN:.0%} of the printed one", rates),
        Table("Table 1, time. The paper used a Core i7-4790K and a Titan V; this run, one core each", times),
        Table(
            "The paper's claims. One agrees if the paired difference's 95% interval lies above zero", claims
        ),
    ]


def _check(claim: str, first: np.ndarray, second: np.ndarray) -> dict[str, Cell]:
    from scipy import stats

    differences = first - second
    margin = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return {
        "Claim": claim,
        "First": first.mean(),
        "Second": second.mean(),
        "Interval from": differences.mean() - margin,
        "Interval to": differences.mean() + margin,
        "Verdict": verdict(differences.mean() > margin),
    }


def _figure_3(runs: dict[str, Runs]) -> list[Plot]:
    return [
        Plot(
            f"Figure 3: {heading.lower()}. The paper's text gives no values to set beside it",
            [
                {"Policy": label, "Samples": samples, heading: int(curve[samples - 1])}
                for label in map(_label, POLICIES)
                for curve in getattr(runs[label], measure)
                for samples in range(_CURVE_STEP, len(curve) + 1, _CURVE_STEP)
            ],
            x="Samples",
            y=heading,
            by="Policy",
        )
        for heading, measure in _DIVERSITIES.items()
    ]


def _figure_4(runs: dict[str, Runs]) -> Plot:
    rows: list[dict[str, Cell]] = []
    for heading, measure in _DIVERSITIES.items():
        finals = {balance: _final(runs[str(balance)], measure) for balance in _BALANCES}
        highest = max(1, *(values.mean() for values in finals.values()))
        rows += [
            {"Measure": heading, "Balance": balance, "Share of the highest mean": value / highest}
            for balance, values in finals.items()
            for value in values.tolist()
        ]
    caption = "Figure 4: NRAB's final diversity by its share of aimed steps"
    return Plot(caption, rows, x="Balance", y="Share of the highest mean", by="Measure")
