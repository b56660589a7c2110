import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TURN_SECONDS = 0.025


class Floor:
    """Lets one request at a time compute, unless it takes long. Nothing relies on it for correctness.

    Threads that compute together pass the interpreter's lock around at every NumPy, torch or SQLite call,
    which costs more than the calls do.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken_at = 0.0

    @contextmanager
    def taken(self) -> Iterator[None]:
        has_it = self._lock.acquire(blocking=False)
        while not has_it and time.perf_counter() < self._taken_at + LONGEST_TURN_SECONDS:
            has_it = self._lock.acquire(timeout=LONGEST_TURN_SECONDS)
        if has_it:
            self._taken_at = time.perf_counter()
        try:
            yield
        finally:
            if has_it:
                self._lock.release()
