"""Spares a starting server two kinds of work that serve no participant."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

STUB_WRITER = "gradio.component_meta"
LOADING_THRESHOLD = 200_000
"""New objects between collections. Nearly all that a library makes as it loads is there to stay."""


@contextmanager
def quick_imports() -> Iterator[None]:
    """Gradio spends half of its import on rewriting its own type stubs, and has no setting against it."""
    finder, usual = _Finder(), gc.get_threshold()
    sys.meta_path.insert(0, finder)
    gc.set_threshold(LOADING_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        sys.meta_path.remove(finder)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == STUB_WRITER else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["create_or_modify_pyi"] = lambda *_: None
