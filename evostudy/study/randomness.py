import hashlib

import numpy as np


def generator(*keys: str | int) -> np.random.Generator:
    """A random generator that depends on the keys alone, so a step that is sent again turns out the same."""
    digest = hashlib.sha256("\0".join(map(str, keys)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))
