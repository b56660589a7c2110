import sys
import time
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.common.errors import UserError

if TYPE_CHECKING:
    from evostudy.engine.media.stylegan.tensors import Weights
    from evostudy.engine.media.stylegan.training.run import Figures, Job, Run

SIDES = (32, 64, 128, 256, 512)
SCRATCH_PIXELS, SCRATCH_WIDTH, STUDENT_WIDTH = 128, 32, 64


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


def _check_pixels(pixels: int | None) -> int | None:
    if pixels is not None and pixels not in SIDES:
        raise typer.BadParameter(f"use one of {', '.join(map(str, SIDES))}")
    return pixels


def _check_rate(rate: float) -> float:
    if not 0 < rate <= 0.1:
        raise typer.BadParameter("use a number above 0, up to 0.1")
    return rate


Out = Annotated[Path, typer.Option(help="The run's folder. Repeat the command to resume it.")]
Steps = Annotated[int, typer.Option(min=1, max=10**7, help="In all, counting those already done.")]
Batch = Annotated[int, typer.Option(min=2, max=256, help="Pictures in a step.")]
Rate = Annotated[float, typer.Option(callback=_check_rate, help="It decays over the last 40% of the steps.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides every random choice.")]
SaveEvery = Annotated[int, typer.Option(min=1, help="Steps between saves, each with a sample sheet.")]
StopAfter = Annotated[int | None, typer.Option(min=1, help="Pause after this many more steps.")]
DeviceOption = Annotated[Device, typer.Option(help="auto takes a CUDA GPU if there is one.")]
Compile = Annotated[
    bool, typer.Option("--compile", help="Faster steps after a slow start. Needs a C++ compiler.")
]


def register(cli: typer.Typer) -> None:
    group = next(info.typer_instance for info in cli.registered_groups if info.name == "model")
    assert group is not None
    group.command()(train)
    group.command()(distill)


def train(
    pictures: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder or zip file of pictures.")],
    out: Out = Path("training-run"),
    start: Annotated[
        str | None,
        typer.Option("--from", help="The StyleGAN2 to fine-tune, or `scratch`.", show_default="builtin"),
    ] = None,
    pixels: Annotated[
        int | None,
        typer.Option(callback=_check_pixels, help="From scratch: the pictures' side.", show_default="128"),
    ] = None,
    width: Annotated[
        int | None, typer.Option(min=4, max=512, help="From scratch: channels at 64 px.", show_default="32")
    ] = None,
    steps: Steps = 5000,
    batch: Batch = 8,
    learning_rate: Rate = 0.006,
    seed: Seed = 0,
    save_every: SaveEvery = 250,
    stop_after: StopAfter = None,
    device: DeviceOption = Device.auto,
    compiles: Compile = False,
) -> None:
    """Train or fine-tune a generator on your own pictures."""
    if not pictures.exists():
        raise UserError(f"{pictures} does not exist; name a folder or zip file of pictures")

    from evostudy.engine.media.stylegan.generator import Generator
    from evostudy.engine.media.stylegan.training.dataset import read_dataset
    from evostudy.engine.media.stylegan.training.features import FeatureNetworks
    from evostudy.engine.media.stylegan.training.hardware import Hardware
    from evostudy.engine.media.stylegan.training.recipes import Recipe
    from evostudy.engine.media.stylegan.training.run import Run, exclusive
    from evostudy.engine.media.stylegan.training.trainer import Trainer

    hardware = Hardware.choose(device.value, compiles=compiles)
    recipe = Recipe(steps=steps, batch=batch, learning_rate=learning_rate, seed=seed)
    weights = _starting_weights(start or "builtin", pixels, width, seed)
    generator = Generator(weights)
    typer.echo(f"Reading {pictures}")
    dataset = read_dataset(pictures, generator.pixels, ignore=out)
    for reason in dataset.skipped:
        typer.echo(f"Left out: {reason}", err=True)
    typer.echo(f"{len(dataset.pictures)} pictures at {generator.pixels} px, {len(dataset.skipped)} left out")
    inputs = {"starting weights": generator.fingerprint[:16], "pictures": dataset.digest()[:16]}
    with exclusive(out):
        run = Run(out, {"command": "train"} | asdict(recipe) | inputs)
        trainer = Trainer(weights, dataset, FeatureNetworks.pretrained(), recipe, hardware)
        _follow(run, trainer, steps=steps, stop_after=stop_after, save_every=save_every)


def distill(
    teacher: Annotated[
        str, typer.Argument(help="builtin, a checkpoint file, or hf://OWNER/REPO@REVISION/FILE.")
    ],
    out: Out = Path("student-run"),
    pixels: Annotated[
        int | None,
        typer.Option(callback=_check_pixels, help="The side.", show_default="the teacher's, up to 256"),
    ] = None,
    width: Annotated[int, typer.Option(min=4, max=512, help="Channels at 64 px.")] = STUDENT_WIDTH,
    steps: Steps = 10000,
    batch: Batch = 8,
    learning_rate: Rate = 0.015,
    seed: Seed = 0,
    save_every: SaveEvery = 250,
    stop_after: StopAfter = None,
    device: DeviceOption = Device.auto,
    compiles: Compile = False,
) -> None:
    """Make a small, fast student that shares a teacher's latents and imitates its pictures."""
    from evostudy.engine.media.stylegan.loading import load_weights
    from evostudy.engine.media.stylegan.training.distiller import Distiller, Teacher
    from evostudy.engine.media.stylegan.training.hardware import Hardware
    from evostudy.engine.media.stylegan.training.recipes import Recipe
    from evostudy.engine.media.stylegan.training.run import Run, exclusive
    from evostudy.engine.resnet import ResNet18

    hardware = Hardware.choose(device.value, compiles=compiles)
    recipe = Recipe(steps=steps, batch=batch, learning_rate=learning_rate, seed=seed)
    model = Teacher(load_weights(teacher), pixels=pixels, device=hardware.device)
    inputs = {"teacher": model.generator.fingerprint, "pixels": model.pixels, "width": width}
    with exclusive(out):
        run = Run(out, {"command": "distill"} | asdict(recipe) | inputs)
        distiller = Distiller(model, model.new_student(width, seed), ResNet18.pretrained(), recipe, hardware)
        _follow(run, distiller, steps=steps, stop_after=stop_after, save_every=save_every)


def _starting_weights(start: str, pixels: int | None, width: int | None, seed: int) -> "Weights":
    from evostudy.engine.media.stylegan.loading import load_weights
    from evostudy.engine.media.stylegan.training.weights import is_stylegan2, new_generator

    if start == "scratch":
        return new_generator(pixels or SCRATCH_PIXELS, width or SCRATCH_WIDTH, seed)
    if pixels or width:
        raise UserError("fine-tuning keeps a model's size; --pixels and --width need --from scratch")
    weights = load_weights(start)
    if not is_stylegan2(weights):
        raise UserError(
            f"only a StyleGAN2 can be fine-tuned; make one from {start} with `evostudy model distill`"
        )
    return weights


def _follow(run: "Run", job: "Job", *, steps: int, stop_after: int | None, save_every: int) -> None:
    """Shows a bar in a terminal, and everywhere prints a line at each save."""
    from rich.progress import MofNCompleteColumn, Progress

    from evostudy.engine.media.stylegan.training.run import MODEL_FILE

    first, began = run.step, time.monotonic()
    if first:
        typer.echo(f"Resuming {run.folder} at step {first}")
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, transient=True, speed_estimate_period=300, disable=not sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("Preparing", total=steps, completed=first)

        def report(figures: "Figures") -> None:
            pace = (time.monotonic() - began) / (run.step - first)
            values = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            print(f"Step {run.step} of {steps}, {pace:.2f} s each: {values}", flush=True)

        run.advance(
            job,
            until=min(steps, first + (stop_after or steps)),
            save_every=save_every,
            on_step=lambda: bar.update(task, description="Training", completed=run.step),
            on_save=report,
        )
    if run.step < steps:
        typer.echo(f"Paused at step {run.step} of {steps}. Repeat the command to go on.")
    typer.echo(
        f"The model after {run.step} steps is {run.folder / MODEL_FILE}, with sample sheets beside it."
    )
