"""The page's own words, in the study's language."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from evostudy.study.study import Study

PAGE_TEXT = Path(__file__).with_name("text.yaml")


@cache
def read_yaml(path: Path) -> Any:
    return YAML(typ="safe").load(path)


def in_language(translations: Mapping[str, Any], language: str) -> Any:
    return translations.get(language.partition("-")[0], translations["en"])


def page_text(study: Study, *, with_own: bool = True) -> dict[str, str]:
    """A task's keys start with its name, as in `select.next`."""
    sources = {"": PAGE_TEXT} | {f"{name}.": folder / "text.yaml" for name, folder in study.screens.items()}
    text: dict[str, str] = {}
    for prefix, path in sources.items():
        languages = read_yaml(path) if path.exists() else {"en": {}}
        words = languages["en"] | in_language(languages, study.file.language)
        text |= {prefix + key: value for key, value in words.items()}
    return text | study.file.text if with_own else text
