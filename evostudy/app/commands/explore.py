import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.common.errors import UserError

if TYPE_CHECKING:
    from evostudy.engine.media.base import BoundedMedium
    from evostudy.engine.methods.imgep.region import Ranges
    from evostudy.engine.methods.imgep.samples import Samples

_SHEET_COLUMNS = 10
_SHEET_PICTURES = 100


def register(cli: typer.Typer) -> None:
    cli.command()(explore)


def explore(
    system: Annotated[
        str, typer.Argument(help="gray-scott, lenia, biomorph, or a bounded medium of your own.")
    ],
    policy: Annotated[str, typer.Option(help="r, n, nra, nrab or screened.")] = "nrab",
    samples: Annotated[int, typer.Option(min=1, max=100_000, help="Counts the initial ones too.")] = 1000,
    initial: Annotated[
        int | None,
        typer.Option(min=1, help="Random samples to start from.", show_default="250, or a quarter"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    roi: Annotated[
        list[str] | None,
        typer.Option(
            help="A range of volume, brightness, coarseness, contrast or directionality. Repeat to combine.",
            show_default="volume=0.6:0.7",
            metavar="FEATURE=LOW:HIGH",
        ),
    ] = None,
    balance: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The share of steps that nrab or screened aims at the region."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="An option of the system, as grid=48."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Where the files go.", show_default="explore-SYSTEM-POLICY-SEED")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the scores as JSON, and write files only if --out is given.")
    ] = False,
) -> None:
    """Search a system for varied patterns in a region of interest."""
    import numpy as np
    from rich.console import Console
    from rich.progress import Progress

    from evostudy.engine.methods.imgep import explorer, policies, region

    chosen = next((known for known in policies.POLICIES if known == policy.lower()), None)
    if chosen is None:
        raise UserError(f"there is no policy named {policy!r}; use one of: {', '.join(policies.POLICIES)}")
    if balance is not None and chosen not in policies.DEFAULT_BALANCE:
        raise UserError(f"{chosen} ignores the region, so --balance does nothing; use nrab or screened")
    initial = initial or min(explorer.INITIAL_SAMPLES, max(1, samples // 4))
    if initial > samples:
        raise UserError(f"--samples counts the initial ones too, so it must be at least {initial}")
    ranges = region.parse(",".join(roi)) if roi else explorer.PAPER_REGION
    medium = _open_medium(system, settings or [])
    if out is None and not as_json:
        out = Path(f"explore-{system}-{chosen}-{seed}")
    if out:
        out.mkdir(parents=True, exist_ok=True)

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Compiling", total=None)
        explorer.warm_up(medium)
        progress.update(bar, description="Exploring", total=samples)
        started, rng = time.perf_counter(), np.random.default_rng(seed)
        history = explorer.explore(
            medium,
            explorer.begin(medium, initial, rng),
            samples,
            rng,
            policy=chosen,
            region=ranges,
            balance=balance,
            on_progress=lambda done: progress.update(bar, completed=done),
        )
        seconds = time.perf_counter() - started

    scores = explorer.score(history, ranges, initial)
    written = _write(out, medium, history, ranges, initial) if out else []
    if as_json:
        print(json.dumps({**scores, "seconds": seconds}))
        return
    print(f"{samples:,} samples in {seconds:.2f} s, looking for {region.describe(ranges) or 'anything'}")
    if scores["acceptance"] is not None:
        print(f"Acceptance             {scores['acceptance']:.1%} ({scores['inliers']:,} inliers)")
    print(f"Global diversity       {scores['global_diversity']:,}")
    print(f"Constrained diversity  {scores['constrained_diversity']:,}")
    if not scores["constrained_diversity"]:
        found = {name: history["features"][:, region.FEATURES.index(name)] for name in ranges}
        extent = region.describe({name: (values.min(), values.max()) for name, values in found.items()})
        print(f"Nothing was inside the region. The samples span {extent}")
    print("Wrote", ", ".join(map(str, written)))


def _open_medium(system: str, settings: list[str]) -> "BoundedMedium":
    from pydantic import ValidationError

    from evostudy.engine.media import MEDIA
    from evostudy.engine.media.base import BoundedMedium

    kind = MEDIA[system if system in MEDIA.names() else system.lower().replace("-", "_")]
    if not issubclass(kind, BoundedMedium):
        raise UserError(f"{system} has no bounded parameters to explore; use gray-scott, lenia or biomorph")
    try:
        return kind(kind.Options(**dict(setting.partition("=")[::2] for setting in settings)))
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
        raise UserError(
            f"--set {problems}. {system} has: {', '.join(kind.Options.model_fields) or 'none'}"
        ) from None


def _write(
    out: Path, medium: "BoundedMedium", history: "Samples", ranges: "Ranges", initial: int
) -> list[Path]:
    import numpy as np

    from evostudy.common.pictures import contact_sheet, encode
    from evostudy.engine.methods.imgep.diversity import most_varied
    from evostudy.engine.methods.imgep.region import inliers
    from evostudy.engine.methods.imgep.table import samples_csv

    inside = inliers(history["features"], ranges)
    written = [out / "samples.csv"]
    written[0].write_bytes(samples_csv(medium, history, ranges, initial))
    for name, among in {"inliers.png": inside, "overview.png": np.ones_like(inside)}.items():
        shown = most_varied(history["textures"], among, _SHEET_PICTURES)
        # A sheet left by an earlier run would pass for this one's.
        (out / name).unlink(missing_ok=True)
        if len(shown):
            sheet = contact_sheet(
                medium.render(history["genomes"][shown]), columns=min(_SHEET_COLUMNS, len(shown))
            )
            (out / name).write_bytes(encode(sheet, "png"))
            written.append(out / name)
    return written
