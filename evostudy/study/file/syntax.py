"""YAML as people mean it."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from evostudy.common.errors import UserError

LARGEST_FILE = 1_000_000
MOST_VALUES = 100_000
DEEPEST = 12


class AsTyped(SafeConstructor):
    """A code such as 0123 or 12E45, or a version such as 1.10, stays text unless a number is wanted."""

    def construct_as_typed(self, node: Any) -> Any:
        value = SafeConstructor.yaml_constructors[node.tag](self, node)
        return value if isinstance(value, int | float) and str(value) == node.value else node.value


for kind in ("int", "float", "timestamp"):
    AsTyped.add_constructor(f"tag:yaml.org,2002:{kind}", AsTyped.construct_as_typed)


def parse_value(text: str) -> Any:
    return _reader().load(text)


def _reader() -> YAML:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = AsTyped
    return yaml


def parse_file(path: Path) -> tuple[Node, dict[str, Any]]:
    """The tree of nodes, which knows its lines, and the values."""
    if path.stat().st_size > LARGEST_FILE:
        raise UserError(f"{path} is over {LARGEST_FILE:,} bytes, the limit for a study file")
    yaml = _reader()
    try:
        root = yaml.compose(path.read_bytes())
        if not isinstance(root, MappingNode):
            raise UserError(f"{path} should hold keys such as `title:`; `evostudy new` writes an example")
        _check_size(root, path)
        return root, _copy(yaml.constructor.construct_document(root))
    except MarkedYAMLError as error:
        hint = "indent with spaces, give each key once, and put quotes round text that holds a colon"
        raise UserError(f"{path}, line {error.problem_mark.line + 1}: {error.problem}; {hint}") from None
    except (YAMLError, RecursionError, ValueError) as error:
        raise UserError(f"{path} is not YAML saved as UTF-8: {str(error).splitlines()[0]}") from None


def _check_size(root: Node, path: Path) -> None:
    """Aliases let a small file stand for a vast or endless one."""
    waiting = [(root, 0)]
    for _ in range(MOST_VALUES):
        if not waiting:
            return
        node, depth = waiting.pop()
        if depth > DEEPEST:
            break
        if isinstance(node, MappingNode | SequenceNode):
            waiting += [(item[1] if isinstance(item, tuple) else item, depth + 1) for item in node.value]
    raise UserError(f"{path} is over the limit of {MOST_VALUES:,} values or {DEEPEST} levels")


def _copy(value: Any) -> Any:
    """Unshares aliased values, so that an override changes one place."""
    if isinstance(value, dict):
        return {key: _copy(inner) for key, inner in value.items()}
    return [_copy(inner) for inner in value] if isinstance(value, list) else value
