import json
import math
from typing import Annotated, Literal

import typer

from evostudy.common.errors import UserError

_EFFECT = "The effect to detect: give one of --effect, --difference or --proportions"


def register(cli: typer.Typer) -> None:
    cli.command()(power)


def _effect(text: str) -> object:
    return typer.Option(help=text, rich_help_panel=_EFFECT, show_default=False)


def power(
    effect: Annotated[float | None, _effect("Standardised: d_z within subjects, Cohen's d between.")] = None,
    difference: Annotated[float | None, _effect("In the outcome's units; needs --sd.")] = None,
    sd: Annotated[float | None, _effect("The outcome's SD under one condition.")] = None,
    proportions: Annotated[tuple[float, float] | None, _effect("The two rates of a yes/no outcome.")] = None,
    correlation: Annotated[
        float, _effect("Between a person's two values; unused with --effect. Default: 0.5.")
    ] = 0.5,
    design: Annotated[
        Literal["crossover", "between", "interleaved"],
        typer.Option(help="A crossover is AB/BA, or Williams for more conditions."),
    ] = "crossover",
    conditions: Annotated[int, typer.Option(min=2, max=12, help="How many conditions.")] = 2,
    participants: Annotated[
        int | None,
        typer.Option("--participants", "-n", max=1_000_000, help="Give the power of this many, in all."),
    ] = None,
    power: Annotated[float, typer.Option(help="Give the sample size for this power.")] = 0.8,
    alpha: Annotated[float, typer.Option(help="Two-sided significance level.")] = 0.05,
    margin: Annotated[
        float | None, typer.Option(help="Plan to show equivalence within this, in the effect's units.")
    ] = None,
    dropout: Annotated[float, typer.Option(help="The share expected not to finish.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Plan a study: the sample size for a power, or the power of a sample size."""
    from evostudy.analysis.power import Scenario

    _require(0 < power < 1, "--power must lie between 0 and 1, such as 0.8")
    _require(0 < alpha < 0.5, "--alpha must lie between 0 and 0.5")
    _require(0 <= dropout < 1, "--dropout must be a share below 1, such as 0.15")
    _require(-1 < correlation < 1, "--correlation must lie between -1 and 1")
    _require(margin is None or 0 < margin < math.inf, "--margin must be above 0")
    size, spread = _size_and_spread(effect, difference, sd, proportions)
    if design != "between" and effect is None:
        spread *= math.sqrt(2 * (1 - correlation))
    scenario = Scenario(
        design=design, difference=size, sd=spread, conditions=conditions, alpha=alpha, margin=margin
    )
    people = scenario.sample_size(power) if participants is None else participants
    answer = {
        "participants": people,
        "power": scenario.power(people),
        "recruit": math.ceil(round(people / (1 - dropout), 9)),
    }
    if as_json:
        typer.echo(json.dumps(answer))
        return
    arms = f" ({people / scenario.arms:g} in each of {scenario.arms} arms)" if scenario.arms > 1 else ""
    aim = f"show equivalence within ±{margin:g}" if margin else "detect the difference"
    typer.echo(f"{people} participants who finish{arms} give {answer['power']:.1%} power to {aim}.")
    pairs = f" ({alpha:g} shared among all pairs)" if scenario.level != alpha else ""
    name = "d" if design == "between" else "d_z"
    typer.echo(
        f"{design}, {conditions} conditions, {name} = {size / spread:.3g}, α = {scenario.level:.3g}{pairs}"
    )
    if dropout:
        typer.echo(f"With {dropout:.0%} dropout, recruit {answer['recruit']}.")


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise UserError(message)


def _size_and_spread(
    effect: float | None, difference: float | None, sd: float | None, proportions: tuple[float, float] | None
) -> tuple[float, float]:
    given = [value for value in (effect, difference, proportions) if value is not None]
    _require(len(given) == 1, "give exactly one of --effect, --difference and --proportions")
    _require((difference is None) == (sd is None), "--difference and --sd go together")
    if proportions:
        _require(all(0 < rate < 1 for rate in proportions), "--proportions must each lie between 0 and 1")
        return proportions[0] - proportions[1], math.sqrt(sum(rate * (1 - rate) for rate in proportions) / 2)
    size, spread = effect or difference or 0, 1 if sd is None else sd
    _require(math.isfinite(size) and 0 < spread < math.inf, "the effect must be a number, and --sd above 0")
    return size, spread
