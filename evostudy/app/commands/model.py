import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evostudy.common.errors import UserError


class Band(StrEnum):
    coarse = "coarse"
    middle = "middle"
    fine = "fine"


def register(cli: typer.Typer) -> None:
    group = typer.Typer(help="Look at, train and distil StyleGAN models.", no_args_is_help=True)
    group.callback()(lambda: None)
    group.command()(render)
    cli.add_typer(group, name="model")


def render(
    model: Annotated[
        str, typer.Argument(help="builtin, a checkpoint file, or hf://OWNER/REPO@REVISION/FILE.")
    ],
    out: Annotated[Path, typer.Option(help="A .png sheet, or a .npy of unclipped float32 NCHW.")],
    count: Annotated[
        int | None, typer.Option("-n", "--count", min=1, help="Draw this many at random.")
    ] = None,
    z: Annotated[Path | None, typer.Option("--z", help="A .npy with a z for each picture.")] = None,
    w: Annotated[
        Path | None, typer.Option("--w", help="A .npy with each picture's w, used as given.")
    ] = None,
    psi: Annotated[float, typer.Option(help="Truncation: below 1, pictures are more typical.")] = 1.0,
    seed: Annotated[int, typer.Option(min=0, help="Decides what -n draws.")] = 0,
    label: Annotated[
        list[int] | None, typer.Option(help="The class, for a model with classes: once, or once per picture.")
    ] = None,
    mix: Annotated[
        list[Band] | None,
        typer.Option(
            help="Make a table in which the first half of the pictures takes this band from the rest."
        ),
    ] = None,
) -> None:
    """Render a model's pictures, or a style-mixing sheet."""
    if sum(choice is not None for choice in (count, z, w)) != 1:
        raise UserError("say what to render with exactly one of -n, --z and --w")
    if out.suffix.lower() not in (".png", ".npy"):
        raise UserError(f"--out must end in .png or .npy, which {out} does not")
    if not -10 <= psi <= 10:
        raise UserError("--psi must be between -10 and 10; 0.5 to 1 is usual")

    import numpy as np
    import torch
    from rich.console import Console
    from rich.progress import Progress

    from evostudy.common.pictures import encode
    from evostudy.engine.media.stylegan import sheets
    from evostudy.engine.media.stylegan.loading import load_generator

    generator = load_generator(model)
    if w is not None:
        rows = sheets.read_w(w, generator)
        if psi != 1 or label:
            typer.echo("Note: --w is used as given, so --psi and --label have no effect.", err=True)
    else:
        if count is not None:
            sheets.check_count(generator, count)
            latents = torch.from_numpy(np.random.default_rng(seed).standard_normal((count, generator.z_dim)))
        elif z is not None:
            latents = sheets.read_z(z, generator)
        if label and len(label) not in (1, len(latents)):
            raise UserError(f"give --label once, or once for each of the {len(latents)} pictures")
        rows = generator.truncate(generator.map(latents, label or None), psi)
    rows, columns = sheets.mixing_table(generator, rows, mix) if mix else (rows, None)

    out.parent.mkdir(parents=True, exist_ok=True)
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Rendering", total=len(rows))
        pictures = sheets.paint(generator, rows, lambda done: progress.advance(task, done))
    with out.open("wb") as file:
        if out.suffix.lower() == ".npy":
            np.save(file, pictures)
        else:
            file.write(encode(sheets.sheet(pictures, columns), "png"))
    typer.echo(f"Wrote {len(pictures)} picture{'s' * (len(pictures) != 1)} of {generator.pixels} px to {out}")
