"""How crowded this server is, from the requests that it has in hand."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

MEMORY_SECONDS = 3
NO_GUESSES_ABOVE = 0.25
STRAINED_ABOVE = 0.6
"""Shares of the time in which a click is queueing. With random arrivals that is the square of the load."""
MOST_GUESSES = 8


class Traffic:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._clicks = 0
        self._guesses = 0
        self._crowding = 0.0
        self._at = time.monotonic()

    @property
    def is_strained(self) -> bool:
        with self._lock:
            return self._update() > STRAINED_ABOVE

    def begin(self, *, guess: bool) -> bool:
        """False for a guess that there is no time for. Anything else must be ended."""
        with self._lock:
            is_crowded = self._update() > NO_GUESSES_ABOVE or self._clicks > 1
            if guess and (is_crowded or self._guesses >= MOST_GUESSES):
                return False
            self._count(guess, 1)
        return True

    def end(self, *, guess: bool) -> None:
        with self._lock:
            self._update()
            self._count(guess, -1)

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """A click that is waiting for another machine is no load on this one."""
        self.end(guess=False)
        try:
            yield
        finally:
            self.begin(guess=False)

    def _count(self, guess: bool, change: int) -> None:
        if guess:
            self._guesses += change
        else:
            self._clicks += change

    def _update(self) -> float:
        now = time.monotonic()
        weight = 1 - math.exp((self._at - now) / MEMORY_SECONDS)
        self._crowding += weight * ((self._clicks > 1) - self._crowding)
        self._at = now
        return self._crowding
