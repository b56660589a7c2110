"""Saves in the background, and holds back the answers that must wait for a save."""

import logging
import threading
import time
from collections.abc import Callable

from evostudy.common.errors import UserError
from evostudy.study.durability import Durability, Unavailable
from evostudy.study.mirror.bucket import Bucket, patiently
from evostudy.study.mirror.writer import Writer
from evostudy.study.store.log import tombstone

SAVE_SECONDS = 2.0
"""Between saves that nobody is waiting for."""
IDLE_SECONDS = 5.0
SWEEP_SECONDS = 60.0
RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 15.0
WAIT_SECONDS = 10.0
"""Shorter than the time after which a browser asks again."""
CLOSING_SECONDS = 25.0

SUPERSEDED = "A newer server has taken over the bucket. This one confirms nothing more."

logger = logging.getLogger(__name__)


class Mirror(Durability):
    def __init__(self, bucket: Bucket, writer: Writer) -> None:
        self._bucket = bucket
        self._writer = writer
        self._changed = threading.Condition()
        self._is_behind = self._is_awaited = self._is_closing = False
        self._saved_from = self._tried_at = time.monotonic()
        """All that was committed before the first of these is durable."""
        self._swept_at = -SWEEP_SECONDS
        self._failures = 0
        self._problem = ""
        self._thread = threading.Thread(target=self._run, name="mirror", daemon=True)

    def start(self) -> None:
        """Returns once the study's secrets are durable, since every link and code is derived from them."""
        patiently(self._writer.save)
        self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        closed_at = time.monotonic()
        self._thread.join(CLOSING_SECONDS)
        if self._saved_from < closed_at and not self._writer.is_superseded:
            logger.warning("The last steps may not have reached the bucket; browsers will send them again.")

    def durable_number(self, participant: str, committed: int) -> int:
        durable = self._length(participant)
        if durable < committed and not self._is_behind:
            with self._changed:
                self._is_behind = True
                self._changed.notify_all()
        return min(durable, committed)

    def wait(self, participant: str, number: int) -> None:
        self._wait_until(lambda: self._length(participant) >= number)

    def wait_for_erasure(self, participant: str) -> None:
        self._wait_until(lambda: tombstone(participant) in self._writer.erased)

    def wait_for_all(self) -> None:
        now = time.monotonic()
        self._wait_until(lambda: self._saved_from > now)

    def check_may_enrol(self) -> None:
        if self._writer.is_superseded:
            raise Unavailable

    def health(self) -> dict[str, str]:
        if self._writer.is_superseded:
            state = SUPERSEDED
        elif self._is_failing():
            state = f"Failing, so enrolments and completion codes wait: {self._problem or 'no answer yet'}"
        else:
            state = "Working"
        return {
            "Mirror": self._bucket.address,
            "State": state,
            "Saved": f"everything up to {time.monotonic() - self._saved_from:.0f} s ago",
        }

    def _length(self, participant: str) -> int:
        extent = self._writer.durable.get(participant)
        return extent.streams[participant] if extent else 0

    def _is_failing(self) -> bool:
        return self._failures > 1 or time.monotonic() - self._saved_from > IDLE_SECONDS + 2 * WAIT_SECONDS

    def _wait_until(self, is_safe: Callable[[], bool]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        with self._changed:
            self.check_may_enrol()
            if not is_safe():
                self._is_awaited = True
                self._changed.notify_all()
            while not is_safe():
                # In an outage the waiting would take the threads of people who could go on.
                if self._is_failing() or not self._changed.wait(deadline - time.monotonic()):
                    raise Unavailable
                self.check_may_enrol()

    def _run(self) -> None:
        is_last = False
        while not is_last or 0 < self._failures < 3:
            with self._changed:
                while (delay := self._delay()) > 0:
                    self._changed.wait(delay)
                is_last = self._is_closing
                self._is_behind = self._is_awaited = False
            self._tried_at = time.monotonic()
            try:
                self._save()
                self._failures, self._problem = 0, ""
            except Exception as error:  # The mirror must outlive any fault, and the dashboard shows it.
                self._failures, self._problem = self._failures + 1, str(error)
                logger.warning("Not saved: %s", error, exc_info=not isinstance(error, UserError))
            with self._changed:
                self._changed.notify_all()

    def _delay(self) -> float:
        if self._is_closing:
            return 0
        if self._failures:
            interval = min(RETRY_SECONDS * 2 ** min(self._failures - 1, 10), LONGEST_RETRY_SECONDS)
        else:
            interval = 0 if self._is_awaited else SAVE_SECONDS if self._is_behind else IDLE_SECONDS
        return max(self._tried_at + interval - time.monotonic(), self._bucket.pace.delay())

    def _save(self) -> None:
        writer = self._writer
        was_superseded = writer.is_superseded
        if writer.save():
            self._is_awaited = True
        if not writer.is_superseded:
            self._saved_from = self._tried_at
        elif not was_superseded:
            logger.warning(SUPERSEDED)
        with self._changed:
            self._changed.notify_all()
        if writer.owes_erasure or self._tried_at - self._swept_at > SWEEP_SECONDS:
            writer.sweep()
            self._swept_at = self._tried_at
