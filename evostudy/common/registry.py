from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from evostudy.common.errors import UserError

T = TypeVar("T")


class Registry(Generic[T]):
    """Classes by name, imported on first use: ours, and those of an entry-point group.

    Ours are listed in code because a Space runs this package without installing it.
    """

    def __init__(self, noun: str, group: str, built_in: Mapping[str, str]) -> None:
        self._noun = noun
        self._group = group
        self._built_in = {name: EntryPoint(name, target, group) for name, target in built_in.items()}

    def names(self) -> list[str]:
        return list(self._entries())

    def __getitem__(self, name: str) -> type[T]:
        entry = self._built_in.get(name) or self._entries().get(name)
        if entry is None:
            raise UserError(f"there is no {self._noun} named {name!r}; use one of: {', '.join(self.names())}")
        return entry.load()

    def _entries(self) -> dict[str, EntryPoint]:
        return self._built_in | {entry.name: entry for entry in entry_points(group=self._group)}
