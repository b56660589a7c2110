"""Reads a pickle without unpickling it: what it would import or call becomes an inert record."""

import pickletools
import re
from dataclasses import dataclass, field
from typing import Any

from evostudy.common.errors import UserError

MAX_INSTRUCTIONS = 1_000_000
"""In one file. A snapshot of three full-size networks has about 32,000."""

# Nothing here is ever imported. The list only tells a checkpoint from a file that tries to run a program.
_EXPECTED_NAMES = re.compile(
    r"""torch_utils\.persistence\._reconstruct_persistent_obj | dnnlib\.(util\.)?EasyDict
    | (dnnlib\.)?tflib\.network\.Network | argparse\.Namespace | _codecs\.encode
    | collections\.(OrderedDict|defaultdict) | (builtins|__builtin__)\.(set|dict|bytes)
    | torch\._utils\._rebuild_(tensor_v2|parameter) | torch\.storage\._load_from_bytes
    | torch\.(\w+Storage|Size|device|b?float\d+) | torch\.nn\.modules\.\w+\.[A-Z]\w+
    | numpy\.(dtype|ndarray|_?core\.(multiarray\.(scalar|_reconstruct)|numeric\._frombuffer))""",
    re.VERBOSE,
)
_LITERALS = {
    *("BININT", "BININT1", "BININT2", "LONG1", "BINFLOAT", "NONE"),
    *("BINUNICODE", "SHORT_BINUNICODE", "BINSTRING", "SHORT_BINSTRING"),
    *("BINBYTES", "SHORT_BINBYTES", "BINBYTES8", "BYTEARRAY8"),
}


@dataclass(eq=False, repr=False)
class Record:
    """An object as the file describes it: by the last part of its maker's name."""

    name: str
    arguments: tuple[Any, ...] = ()
    state: Any = None
    items: dict[str, Any] = field(default_factory=dict)


def entries(node: Any) -> dict[str, Any]:
    """The items of any kind of dictionary; of anything else, none."""
    return node.items if isinstance(node, Record) else node if isinstance(node, dict) else {}


def _named(module: str, name: str) -> Record:
    path = module[:100] + "." + name[:100]
    if not _EXPECTED_NAMES.fullmatch(path):
        raise UserError(f"it asks for {path!r}, which no StyleGAN checkpoint needs. Nothing in it was run")
    return Record(name)


class PickleReader:
    """One reader serves all the pickles of a file, so that they share its limit."""

    def __init__(self) -> None:
        self._instructions_left = MAX_INSTRUCTIONS
        self.storages: list[Any] = []
        """How the pickles so far described the tensor data that is kept outside them."""

    def read(self, stream: Any) -> Any:
        """The next pickle's object. A damaged one raises whichever built-in error its damage leads to."""
        stack: list[Any] = []
        marks: list[int] = []
        memo: dict[int, Any] = {}

        def pop(count: int | None = None) -> list[Any]:
            start = marks.pop() if count is None else len(stack) - count
            popped = stack[start:]
            del stack[start:]
            return popped

        argument: Any
        for opcode, argument, _ in pickletools.genops(stream):
            self._instructions_left -= 1
            if self._instructions_left < 0:
                raise UserError(f"it holds more than {MAX_INSTRUCTIONS:,} pickle instructions")
            match name := opcode.name:
                case _ if name in _LITERALS:
                    stack.append(argument)
                case "MEMOIZE" | "BINPUT" | "LONG_BINPUT":
                    memo[len(memo) if argument is None else argument] = stack[-1]
                case "BINGET" | "LONG_BINGET":
                    stack.append(memo[argument])
                case "MARK":
                    marks.append(len(stack))
                case "NEWTRUE" | "NEWFALSE":
                    stack.append(name == "NEWTRUE")
                case "EMPTY_DICT":
                    stack.append({})
                case "EMPTY_LIST" | "EMPTY_SET":
                    stack.append([])
                case "EMPTY_TUPLE":
                    stack.append(())
                case "TUPLE" | "FROZENSET":
                    stack.append(tuple(pop()))
                case "TUPLE1" | "TUPLE2" | "TUPLE3":
                    stack.append(tuple(pop(int(name[-1]))))
                case "APPEND" | "APPENDS" | "ADDITEMS":
                    values = pop(1 if name == "APPEND" else None)
                    stack[-1].extend(values)
                case "SETITEM" | "SETITEMS":
                    values = pop(2 if name == "SETITEM" else None)
                    # Generators use only text as keys, and other keys can be made to hash for ever.
                    pairs = zip(values[::2], values[1::2], strict=True)
                    entries(stack[-1]).update(pair for pair in pairs if isinstance(pair[0], str))
                case "GLOBAL":
                    stack.append(_named(*argument.split(" ")))
                case "STACK_GLOBAL":
                    stack.append(_named(*pop(2)))
                case "REDUCE" | "NEWOBJ":
                    maker, arguments = pop(2)
                    stack.append(Record(maker.name, arguments))
                case "BUILD":
                    state = stack.pop()
                    stack[-1].state = state
                case "BINPERSID":
                    self.storages.append(stack[-1])
                    stack.append(Record("storage", stack.pop()))
                case "PROTO" | "FRAME" | "STOP":
                    pass
                case _:
                    raise UserError(f"it uses the pickle instruction {name}, which no checkpoint needs")
        return stack.pop()
