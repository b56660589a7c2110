from pathlib import Path
from typing import Annotated

import typer

from evostudy.app.reproduction import PAPERS
from evostudy.common.errors import UserError


def register(cli: typer.Typer) -> None:
    cli.command()(reproduce)


def reproduce(
    out: Annotated[Path, typer.Option(help="Folder for report.html, results.json, tables and figures.")],
    paper: Annotated[str | None, typer.Argument(help=f"One of {', '.join(PAPERS)}. Default: all.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Run the simulations with few seeds.")] = False,
    tables_only: Annotated[bool, typer.Option("--tables-only", help="Skip the simulations.")] = False,
) -> None:
    """Recompute the source papers' statistics, and rerun their systems."""
    if paper is not None and paper.lower() not in PAPERS:
        raise UserError(f"there is no paper named {paper!r}; use one of: {', '.join(PAPERS)}")
    from evostudy.app.reproduction.report import write_reproduction

    papers = [paper.lower()] if paper else list(PAPERS)
    write_reproduction(papers, out, runs=not tables_only, quick=quick, announce=typer.echo)
    typer.echo(f"Report: {out / 'report.html'}")
