import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evostudy.common.errors import UserError
from evostudy.engine.painter.examples import WORKS
from evostudy.engine.painter.styles import STYLES, Style, style_named

if TYPE_CHECKING:
    from evostudy.common.pictures import Pixels
    from evostudy.engine.painter.eeg.decoder import Decoder

Labels = Annotated[Path | None, typer.Option(help="A table that gives trials their styles.")]
Channels = Annotated[str, typer.Option(help="Electrodes to use, such as C3,Cz,C4.", show_default=False)]


def register(cli: typer.Typer) -> None:
    cli.command()(paint)
    cli.command()(eeg)


def paint(
    draft: Annotated[Path, typer.Argument(help="A drawing or photograph.")],
    out: Annotated[Path, typer.Option(help="The painting: .png, .jpg or .webp.")],
    works: Annotated[
        Path,
        typer.Option(
            help="One work, or a folder of works with their styles in their paths.",
            show_default="examples made by this program",
        ),
    ] = WORKS,
    style: Annotated[Style | None, typer.Option(case_sensitive=False, help="Instead of EEG.")] = None,
    train: Annotated[
        list[Path] | None, typer.Option(help="A labelled recording, or a folder of them. May be repeated.")
    ] = None,
    labels: Labels = None,
    channels: Channels = "",
    imagined: Annotated[Path | None, typer.Option(help="EEG recorded while imagining the painting.")] = None,
    valence: Annotated[
        float | None,
        typer.Option(
            min=-1, max=1, help="Mood, from -1 (cold) to 1 (warm).", show_default="from --imagined, or 0"
        ),
    ] = None,
    size: Annotated[int, typer.Option(min=128, max=1536, help="Pixels on the longer side.")] = 512,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Paint a draft in the style of a work, chosen by you or by EEG."""
    from PIL import Image

    from evostudy.engine.painter.uploads import read_picture

    if out.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise UserError(f"--out must end in .png, .jpg or .webp, not {out.name}")
    if out.resolve() in (draft.resolve(), works.resolve()):
        raise UserError(f"the painting would overwrite {out}; give --out another name")
    if bool(train) != bool(imagined):
        raise UserError("EEG needs both --train, to learn your styles, and --imagined, to pick one")
    drawn = read_picture(draft.name, draft.read_bytes(), side=size)
    style_source, mood_source = "chosen", "self-report" if valence is not None else "not given"
    if train and imagined:
        from evostudy.engine.painter.eeg.files import read_recording

        recording = read_recording(imagined.name, imagined.read_bytes())
        decoder = _train(train, labels, channels, leaving_out=imagined)
        typer.echo(decoder.verdict())
        if decoder.score.beats_chance:
            style, style_source = decoder.classify(decoder.windows(recording)), "read from EEG"
        elif style is None:
            raise UserError("this EEG cannot pick a style; record more trials, or choose one with --style")
        if valence is None and recording.valence is not None:
            valence, mood_source = recording.valence, "valence column"
    name, work = _closest_work(works, style, drawn, side=2 * size)

    from evostudy.engine.painter.transfer import shift_hue, transfer

    painting = shift_hue(transfer(drawn, work, side=size, seed=seed), valence or 0)
    out.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(painting).save(out, quality=95)
    if style and works.is_dir():
        typer.echo(f"Style: {style} ({style_source})")
    typer.echo(f"Work: {name}{' (an example made by this program)' if works == WORKS else ''}")
    typer.echo(f"Valence: {valence or 0:g} ({mood_source})\nWrote {out}")


def eeg(
    recordings: Annotated[
        list[Path], typer.Argument(help="One person's EDF, BDF or CSV files, or their folder.")
    ],
    labels: Labels = None,
    channels: Channels = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Test how well a person's EEG tells their imagined painting styles apart."""
    from rich.console import Console
    from rich.table import Table

    from evostudy.engine.painter.eeg.classifiers import CLASSIFIERS

    decoder = _train(recordings, labels, channels)
    trials = decoder.trials
    counts = {style: int((trials.classes == index).sum()) for index, style in enumerate(trials.styles)}
    if as_json:
        result = {
            "trials": counts,
            "channels": trials.windowing.channels,
            "scores": {name: asdict(score) for name, score in decoder.scores.items()},
            "in_use": decoder.in_use,
            "beats_chance": decoder.score.beats_chance,
        }
        typer.echo(json.dumps(result))
        return
    typer.echo("Trials: " + ", ".join(f"{count} {style}" for style, count in counts.items()))
    typer.echo(f"Channels: {' '.join(trials.windowing.channels)}")
    table = Table("Classifier", "Accuracy", "95% interval", "Chance")
    for name, score in decoder.scores.items():
        table.add_row(
            CLASSIFIERS[name].title + (" (in use)" if name == decoder.in_use else ""),
            f"{score.accuracy:.0%}",
            f"{score.low:.0%} to {score.high:.0%}",
            f"{score.chance:.0%}",
        )
    Console().print(table)
    typer.echo(decoder.verdict())


def _train(
    paths: Sequence[Path], labels: Path | None, channels: str, leaving_out: Path | None = None
) -> "Decoder":
    from evostudy.engine.painter.eeg.decoder import Decoder
    from evostudy.engine.painter.eeg.files import read_recording, recordings_in
    from evostudy.engine.painter.eeg.labels import apply_labels
    from evostudy.engine.painter.eeg.trials import cut_trials

    others = {path.resolve() for path in (labels, leaving_out) if path}
    files = [file for path in paths for file in recordings_in(path) if file.resolve() not in others]
    if not files:
        raise UserError(f"there are no labelled EDF, BDF or CSV recordings in {paths[0]}")
    recordings = [read_recording(file.name, file.read_bytes()) for file in files]
    if labels:
        recordings = apply_labels(recordings, labels)
    return Decoder.train(cut_trials(recordings, channels.replace(",", " ").split()))


def _closest_work(works: Path, style: Style | None, draft: "Pixels", *, side: int) -> tuple[str, "Pixels"]:
    """Of the works in this style, the one nearest to the draft in average colour."""
    from evostudy.engine.painter.uploads import pictures_in, read_picture

    if not works.is_dir():
        return works.name, read_picture(works.name, works.read_bytes(), side=side)
    if style is None:
        raise UserError(
            f"choose a style with --style {'|'.join(STYLES)}, or give EEG with --train and --imagined"
        )
    names = [path.relative_to(works).as_posix() for path in pictures_in(works)]
    pictures = {
        name: read_picture(name, (works / name).read_bytes(), side=side)
        for name in names
        if style_named(name) == style
    }
    if not pictures:
        raise UserError(
            f"{works} has no {style} work; name one like {style}_1.jpg, or put it in a folder {style}/. "
            "A path that names two styles counts for neither"
        )
    colour = draft.mean(axis=(0, 1))
    return min(pictures.items(), key=lambda work: ((work[1].mean(axis=(0, 1)) - colour) ** 2).sum())
