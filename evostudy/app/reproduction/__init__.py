"""The source papers, checked against their own tables and against runs of this package.

A module here names its paper in `PAPER`, and has `printed_tables() -> Audit`, or
`sections(*, quick: bool) -> list[Section]` for simulation runs. Modules are found, not registered.
"""

import importlib
import pkgutil
from types import ModuleType

PAPERS = {
    "styleie": "Deep interactive evolution with a style-based generator (StyleIE)",
    "batik": "An interactive genetic algorithm for batik patterns",
    "exploration": "Complex system exploration with interactive human guidance",
    "immune": "The aesthetic immune system",
    "bioman": "CreativeBioMan",
}


def modules(paper: str) -> list[ModuleType]:
    found = (
        importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)
    )
    return [module for module in found if getattr(module, "PAPER", None) == paper]
