import importlib
import pkgutil
import sys

import typer

from evostudy.app import commands
from evostudy.common.errors import UserError


def build() -> typer.Typer:
    cli = typer.Typer(
        help="Run user studies of interactive evolution and exploration.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    # Without a callback, Typer would turn a lone command into the whole program.
    cli.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(cli)
    return cli


def main() -> None:
    try:
        build()(prog_name="evostudy")
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
