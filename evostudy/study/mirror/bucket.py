"""The Hub's client, with a deadline on every call and a pace that stays under the rate limit."""

import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from evostudy.common.errors import UserError

SCHEME = "hf://buckets/"
NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

BURST = 100
CALLS_PER_SECOND = 2.4
"""With the burst, 820 of the 1,000 calls that a free account gets in 5 minutes. Exports need the rest."""
FILES_PER_CALL = 1_000
DEADLINE_SECONDS = 20.0
SLOWEST_BYTES_PER_SECOND = 200_000
ATTEMPTS = 3
PAUSE_SECONDS = 1.0

T = TypeVar("T")


class BucketError(UserError):
    """A failure that may pass. What was being written may have landed, in part or whole, or may yet land."""


def patiently(work: Callable[[], T]) -> T:
    for _ in range(ATTEMPTS - 1):
        try:
            return work()
        except BucketError:
            time.sleep(PAUSE_SECONDS)
    return work()


class Pace:
    """A token bucket. Calls are paid for once they are made, since a listing's cost is known only then."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._paid_until = -float("inf")

    def spend(self, calls: int) -> None:
        self._paid_until = max(self._paid_until, self._clock()) + calls / CALLS_PER_SECOND

    def delay(self) -> float:
        return max(0, self._paid_until - self._clock() - BURST / CALLS_PER_SECOND)


class Bucket:
    def __init__(self, address: str) -> None:
        from huggingface_hub import HfApi
        from huggingface_hub.utils import disable_progress_bars

        self.name = address.removeprefix(SCHEME).rstrip("/")
        if not NAME.fullmatch(self.name):
            raise UserError(f"{address} is not a bucket's address; write {SCHEME}OWNER/NAME")
        self.address = SCHEME + self.name
        self.pace = Pace()
        self._api = HfApi()
        disable_progress_bars()

    def check_private(self) -> None:
        if not self._call(lambda: self._api.bucket_info(self.name), calls=1).private:
            raise UserError(
                f"{self.address} is public, so anyone could read the answers; make it private in its settings"
            )

    def listing(self, prefix: str = "") -> dict[str, Any]:
        """The client's record of each file, by path."""
        entries = self._call(
            lambda: list(self._api.list_bucket_tree(self.name, prefix.rstrip("/"), recursive=True)),
            calls=1,
            extra_seconds=0 if prefix else 3 * DEADLINE_SECONDS,
        )
        self.pace.spend(len(entries) // FILES_PER_CALL)
        return {entry.path: entry for entry in entries if entry.type == "file"}

    def write(self, files: Mapping[str, bytes | Path]) -> None:
        add: list[Any] = [(content, path) for path, content in files.items()]
        size = sum(len(each) if isinstance(each, bytes) else each.stat().st_size for each in files.values())
        self._call(
            lambda: self._api.batch_bucket_files(self.name, add=add),
            # Each batch first asks for a Xet token.
            calls=2 * (1 + len(files) // FILES_PER_CALL),
            extra_seconds=size / SLOWEST_BYTES_PER_SECOND,
        )

    def delete(self, paths: Iterable[str]) -> None:
        if doomed := sorted(paths):
            calls = 1 + len(doomed) // FILES_PER_CALL
            self._call(lambda: self._api.batch_bucket_files(self.name, delete=doomed), calls=calls)

    def download(self, entries: list[Any], folder: Path) -> list[Path]:
        """Files are named by their contents' hash, so those already in `folder` are not fetched."""
        missing = {entry.xet_hash: entry for entry in entries if not (folder / entry.xet_hash).exists()}
        if missing:
            size = sum(entry.size for entry in missing.values())
            with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as unfinished:
                files: list[Any] = [(entry, Path(unfinished, name)) for name, entry in missing.items()]
                self._call(
                    lambda: self._api.download_bucket_files(self.name, files),
                    calls=2,
                    extra_seconds=size / SLOWEST_BYTES_PER_SECOND + len(files) / 4,
                )
                for _, path in files:
                    path.rename(folder / path.name)
        return [folder / entry.xet_hash for entry in entries]

    def _call(self, work: Callable[[], T], *, calls: int, extra_seconds: float = 0) -> T:
        """The client sets no time-out on most calls, so each runs in a thread that can be left behind."""
        from huggingface_hub.errors import BucketNotFoundError, HfHubHTTPError

        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:  # The client passes on the errors of several transports.
                outcome.set_exception(error)

        self.pace.spend(calls)
        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(DEADLINE_SECONDS + extra_seconds)
        except Exception as error:
            is_denied = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403)
            if is_denied or isinstance(error, BucketNotFoundError):
                raise UserError(
                    f"{self.address} does not exist, or this token may not use it; check the name, and "
                    "run `hf auth login` or set HF_TOKEN to a token that may write to it"
                ) from error
            reason = " ".join(str(error).split())[:200] or "no answer in time"
            raise BucketError(f"the Hub failed on {self.address}: {reason}") from error
