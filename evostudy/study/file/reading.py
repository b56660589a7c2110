"""From a YAML file or a built-in name to a checked study."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from evostudy.common.errors import UserError
from evostudy.study.file.consistency import check_consistency
from evostudy.study.file.mistakes import Keys, Mistakes, mistake, suggestion, validate
from evostudy.study.file.schema import StudyFile
from evostudy.study.file.syntax import parse_file, parse_value
from evostudy.study.study import Study
from evostudy.study.text import in_language, read_yaml

BUILT_IN = Path(__file__).parent.parent / "builtin"
PRESETS = Path(__file__).with_name("presets.yaml")


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.yaml"))


def locate(study: str | Path) -> Path:
    for path in (Path(study), Path(study) / "study.yaml", BUILT_IN / f"{study}.yaml"):
        if path.is_file():
            return path
    raise UserError(
        f"{study} is neither a study file nor a built-in study; {suggestion(str(study), built_in_names())}"
    )


def load_study(study: str | Path, overrides: Sequence[str] = ()) -> Study:
    """`overrides` are `key=value` settings, as `--set` takes them."""
    path = locate(study)
    root, document = parse_file(path)
    try:
        overridden = [_override(document, setting) for setting in overrides]
        origins = _expand_presets(document)
    except Mistakes as error:
        raise _with_lines(error, path, root, [], {}) from None
    try:
        checked = Study(validate(StudyFile, document, {"folder": path.parent}), path)
        check_consistency(checked)
        for keys in overridden:
            if (
                keys[0] == "task"
                and keys[1:]
                and all(keys[1] in own for own in checked.file.conditions.values())
            ):
                raise mistake(keys, f"every condition sets its own; use conditions.NAME.{keys[1]}")
    except Mistakes as error:
        raise _with_lines(error, path, root, overridden, origins) from None
    return checked


def _override(document: dict[str, Any], setting: str) -> Keys:
    name, equals, text = setting.partition("=")
    keys = tuple(name.strip().split("."))
    if keys[0] not in StudyFile.model_fields:
        keys = ("task", *keys)
    if isinstance(document.get("task"), str):
        document["task"] = {"name": document["task"]}
    try:
        holder: Any = document
        for key in keys[:-1]:
            holder = holder[int(key)] if isinstance(holder, list) else holder.setdefault(key, {})
        value = _from_working_folder(parse_value(text))
        holder[int(keys[-1]) if isinstance(holder, list) else keys[-1]] = value
    except (YAMLError, LookupError, ValueError, TypeError, AttributeError):
        equals = ""
    if not equals:
        raise UserError(
            f"--set {setting} cannot be applied; write key=value, such as quota=20 or groups.size=3"
        )
    return keys


def _from_working_folder(value: Any) -> Any:
    """A path typed in a shell is meant from there, not from the study file."""
    if isinstance(value, list):
        return [_from_working_folder(item) for item in value]
    is_path = isinstance(value, str) and len(value) < 250 and ("/" in value or "." in value)
    return str(Path(value).resolve()) if is_path and Path(value).exists() else value


def _expand_presets(document: dict[str, Any]) -> dict[Keys, Keys]:
    """Replaces each preset's name by its questions, and returns where each question was written."""
    origins: dict[Keys, Keys] = {}
    questionnaires = document.get("questionnaires")
    for name, entries in questionnaires.items() if isinstance(questionnaires, dict) else ():
        expanded: list[Any] = []
        for index, entry in enumerate(entries if isinstance(entries, list) else [entries]):
            written = ("questionnaires", name, index)
            for question in _preset(entry, written, document) if isinstance(entry, str) else [entry]:
                origins["questionnaires", name, len(expanded)] = written
                expanded.append(question)
        questionnaires[name] = expanded  # type: ignore[index]
    return origins


def _preset(name: str, keys: Keys, document: dict[str, Any]) -> list[dict[str, Any]]:
    presets = read_yaml(PRESETS)
    if name not in presets:
        raise mistake(keys, f"there is no preset named `{name}`; {suggestion(name, presets)}")
    language = str(document.get("language", "en"))
    return [
        {
            key: in_language(value, language) if isinstance(value, dict) else value
            for key, value in question.items()
        }
        for question in presets[name]
    ]


def _with_lines(
    error: Mistakes, path: Path, root: Node, overridden: list[Keys], origins: dict[Keys, Keys]
) -> UserError:
    lines = []
    for keys, message in error.found[:10]:
        keys = origins.get(keys[:3], keys[:3]) + keys[3:]
        line, followed = _find(root, keys)
        from_command = [own for own in overridden if tuple(map(str, keys[: len(own)])) == own]
        place = (
            f"--set {'.'.join(map(str, from_command[0]))}"
            if from_command
            else f"{path}, line {line}{followed}"
        )
        lines.append(f"{place}: {message}")
    return UserError("\n".join(dict.fromkeys(lines)))


def _find(node: Node, keys: Keys) -> tuple[int, str]:
    """The line of the deepest key that the file has. Keys that pydantic adds are skipped."""
    line, name = node.start_mark.line, ""
    for key in keys:
        if isinstance(node, MappingNode):
            for key_node, value in node.value:
                if key_node.value == str(key):
                    node, line, name = value, key_node.start_mark.line, f" (`{key}`)"
                    break
        elif isinstance(node, SequenceNode) and isinstance(key, int) and key < len(node.value):
            node = node.value[key]
            line = node.start_mark.line
    return line + 1, name
