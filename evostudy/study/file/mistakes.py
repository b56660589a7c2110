"""Says what is wrong with a study file in the experimenter's words."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from evostudy.common.errors import UserError

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class Mistakes(UserError):
    """Each has the keys that lead to it, from which the reader of the file finds its line."""

    def __init__(self, found: Sequence[tuple[Keys, str]]) -> None:
        super().__init__("\n".join(f"{'.'.join(map(str, keys))}: {message}" for keys, message in found))
        self.found = found


def mistake(keys: Keys, message: str) -> Mistakes:
    return Mistakes([(keys, message)])


def suggestion(word: str, known: Iterable[str]) -> str:
    known = list(known)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean `{close[0]}`?" if close else f"use one of: {', '.join(known)}"


def validate(
    model: type[Model], values: Any, context: dict[str, Any], *, also_known: Iterable[str] = ()
) -> Model:
    try:
        return model.model_validate(values, context=context)
    except ValidationError as error:
        raise Mistakes(
            [(item["loc"], _explain(item, model, also_known)) for item in error.errors()]
        ) from None


def _explain(error: Any, model: type[BaseModel], also_known: Iterable[str]) -> str:
    last = error["loc"][-1] if error["loc"] else ""
    match error["type"]:
        case "extra_forbidden":
            known = [*_keys_at(model, error["loc"][:-1]), *also_known]
            return f"there is no such key here; {suggestion(str(last), known)}"
        case "missing":
            return f"add `{last}`, which is required"
        case "union_tag_not_found":
            return f"add {error['ctx']['discriminator']}, which says what kind this is".replace("'", "`")
        case "union_tag_invalid":
            known = error["ctx"]["expected_tags"].replace("'", "").split(", ")
            return f"`{error['ctx']['tag']}` is not a known kind; {suggestion(error['ctx']['tag'], known)}"
        case "string_pattern_mismatch" if last == "[key]" or last == "id":
            return (
                f"{error['input']!r} cannot name a column; use letters, digits and _, starting with a letter"
            )
        case "value_error":
            return str(error["ctx"]["error"])
    expected = (
        error["msg"].replace("Input should", "this should").replace("tuple", "list").replace("Tuple", "List")
    )
    return f"{expected}, not {error['input']!r:.60}"


def _keys_at(model: type[BaseModel], location: Keys) -> list[str]:
    models = [model]
    for key in location:
        fields = [known.model_fields[key].annotation for known in models if key in known.model_fields]
        tagged = [
            known
            for known in models
            if any(key in get_args(f.annotation) for f in known.model_fields.values())
        ]
        models = [inner for field in fields for inner in _models_in(field)] or tagged or models
    return list(dict.fromkeys(name for known in models for name in known.model_fields))


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for inner in get_args(annotation) for model in _models_in(inner)]
