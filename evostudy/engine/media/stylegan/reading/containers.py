"""The layouts around a checkpoint's tensors: safetensors, a bare pickle, and torch's zip and legacy files."""

import io
import math
import mmap
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load
from torch import Tensor

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.reading.pickles import PickleReader, Record

MAX_FILE_BYTES = 2 * 2**30
MAX_VALUES = 2**27
"""In one generator. A full-width one of 1024 px has under a quarter of these."""
MAX_TENSORS = 2000

_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_STORAGE_TYPES = {
    "FloatStorage": torch.float32,
    "HalfStorage": torch.float16,
    "BFloat16Storage": torch.bfloat16,
    "DoubleStorage": torch.float64,
    "LongStorage": torch.int64,
    "IntStorage": torch.int32,
    "ByteStorage": torch.uint8,
    "BoolStorage": torch.bool,
}
_ARRAY_TYPES = ("f2", "f4", "f8", "i4", "i8", "b1")


def is_tensor(node: Any) -> bool:
    return isinstance(node, Tensor) or (isinstance(node, Record) and node.name.startswith("_rebuild_"))


class Container:
    """`root` is what the file holds, as plain values and records. `tensor` turns one of them into numbers."""

    def __init__(self, path: Path) -> None:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise UserError(f"it is larger than the limit of {MAX_FILE_BYTES // 2**30} GB")
        # Views and compression let a small file claim any amount of memory.
        self._bytes_left = 4 * size + 2**20
        self._values_left = min(size + 2**20, MAX_VALUES)
        self._tensors_left = MAX_TENSORS
        self._pickles = PickleReader()
        self._storages: dict[str, Any] = {}
        with path.open("rb") as file:
            start = file.read(64)
            self.is_safetensors = start[8:9] == b"{" and start[4:8] == bytes(4)
            if self.is_safetensors:
                self.root: Any = load(path.read_bytes())
            elif start.startswith(b"PK"):
                self.root = self._read_zip(file)
            elif start.startswith(b"\x80"):
                with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as stream:
                    self.root = self._read_pickles(stream, self._storages)
            elif start.startswith((b"version https://git-lfs", b"<")):
                raise UserError("it is a web page or a Git LFS pointer; download the model itself")
            else:
                raise UserError("it is not a .pkl, .pt or .safetensors checkpoint")

    def tensor(self, node: Any) -> Tensor:
        """A float32 copy of a torch tensor, a NumPy array, or a number."""
        view = self._view(node)
        self._values_left -= math.prod(view.shape)
        self._tensors_left -= 1
        if self._values_left < 0 or self._tensors_left < 0:
            raise UserError(
                f"its generator claims more values than the file holds, "
                f"or passes the limits of {MAX_VALUES:,} values and {MAX_TENSORS:,} tensors"
            )
        return view.to(torch.float32, memory_format=torch.contiguous_format, copy=True)

    def _view(self, node: Any) -> Tensor:
        match node:
            case Tensor():
                return node
            case int() | float():
                return torch.tensor(float(node))
            case Record("_rebuild_parameter", (Record("_rebuild_tensor_v2") as inner, *_)):
                return self._view(inner)
            case Record("_rebuild_tensor_v2", (storage, int(offset), shape, strides, *_)):
                return self._storage(storage).as_strided(shape, strides, offset)
            case Record("scalar", (dtype, content)):
                return _array(content, dtype, (), "C")
            case Record("_reconstruct", state=(_, shape, dtype, is_fortran, content)):
                return _array(content, dtype, shape, "F" if is_fortran else "C")
            case Record("_frombuffer", (content, dtype, shape, order)):
                return _array(content, dtype, shape, order)
        raise UserError("it holds something else where a tensor should be")

    def _storage(self, node: Any) -> Tensor:
        storages = self._storages
        if node.name == "_load_from_bytes":
            storages = {}
            node = self._read_pickles(io.BytesIO(_as_bytes(node.arguments[0])), storages)
        match node:
            case Record("storage", ("storage", Record(kind), str(key), *_)) if kind in _STORAGE_TYPES:
                return torch.frombuffer(storages[key], dtype=_STORAGE_TYPES[kind])
        raise UserError("it holds a tensor of an unknown type")

    def _spend(self, byte_count: int) -> int:
        self._bytes_left -= byte_count
        if self._bytes_left < 0:
            raise UserError("it unpacks to far more than its own size")
        return byte_count

    def _read_zip(self, file: Any) -> Any:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            self._spend(sum(member.file_size for member in members))
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
            ):
                raise UserError("it is an archive, not a checkpoint; unpack it first")
            contents = {
                member.filename.partition("/")[2]: bytearray(archive.open(member).read(member.file_size))
                for member in members
            }
        if "data.pkl" not in contents:
            raise UserError("it is an archive, not a checkpoint; unpack it first")
        self._storages = {name.removeprefix("data/"): content for name, content in contents.items()}
        return self._pickles.read(io.BytesIO(contents["data.pkl"]))

    def _read_pickles(self, stream: Any, storages: dict[str, Any]) -> Any:
        """A bare pickle, or the legacy layout: magic, version, system, object, storage keys, storages."""
        first = self._pickles.read(stream)
        if not isinstance(first, int) or first != _LEGACY_MAGIC:
            return first
        self._pickles.storages.clear()
        _, _, root, keys = (self._pickles.read(stream) for _ in range(4))
        kinds = {about[2]: about[1].name for about in self._pickles.storages if isinstance(about[2], str)}
        for key in keys:
            if not isinstance(key, str):
                raise TypeError("a storage's key must be text")
            size = int.from_bytes(stream.read(8), "little") * _STORAGE_TYPES[kinds[key]].itemsize
            storages[key] = bytearray(stream.read(size))
            if self._spend(len(storages[key])) != size:
                raise EOFError
        return root


def _as_bytes(content: Any) -> bytes:
    """Pickles of protocol 2 spell bytes as text."""
    return content.arguments[0].encode("latin-1") if isinstance(content, Record) else content


def _array(content: Any, dtype: Record, shape: tuple[int, ...], order: Any) -> Tensor:
    code, byte_order = dtype.arguments[0], dtype.state[1]
    if code not in _ARRAY_TYPES:
        raise UserError("it holds an array that is not of numbers")
    values = np.frombuffer(_as_bytes(content), byte_order + code).reshape(shape, order=order)
    return torch.from_numpy(values.astype(code))
