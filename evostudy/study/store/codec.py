"""Plain data, NumPy arrays included, as MessagePack. Reading it never runs code."""

from typing import Any

import msgpack
import numpy as np

ARRAY = 1


def pack(data: Any) -> bytes:
    return msgpack.packb(data, default=_pack_numpy)


def unpack(content: bytes) -> Any:
    return msgpack.unpackb(content, ext_hook=_unpack_array, strict_map_key=False)


def _pack_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return msgpack.ExtType(ARRAY, msgpack.packb([value.dtype.str, value.shape, value.tobytes()]))
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{type(value).__name__} is not plain data, so it cannot be logged")


def _unpack_array(code: int, content: bytes) -> Any:
    dtype, shape, raw = msgpack.unpackb(content)
    return np.frombuffer(raw, dtype).reshape(shape).copy()
