"""Shares the processor between participants: real clicks in order of arrival, then guesses."""

import statistics
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from joblib import cpu_count

from evostudy.engine.media.base import Medium
from evostudy.engine.media.stylegan.medium import StyleGan
from evostudy.study.pictures import Drawn

CACHE_BYTES = 64_000_000
BATCH_SECONDS = 0.012
"""A batch cannot be interrupted, so this is the longest that a guess delays a click."""
LARGEST_BATCH = 32
MOST_WORKERS = 16
TIMINGS_KEPT = 100


@dataclass(eq=False)
class Job:
    work: Drawn | Callable[[], Any]
    future: Future[Any] = field(default_factory=Future)
    is_wanted: bool = False
    is_taken: bool = False


class Renderer:
    def __init__(self, workers: int | None = None) -> None:
        self._changed = threading.Condition()
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._cached_bytes = 0
        self._unfinished: dict[str, Job] = {}
        self._wanted: deque[Job] = deque()
        self._guesses: dict[str, deque[Job]] = {}
        self._seconds_per_picture: dict[Medium, deque[float]] = {}
        """In each of the latest batches."""
        self._is_closed = False
        # A container sees every core of its machine; this count heeds its quota.
        self.workers = workers or min(cpu_count(), MOST_WORKERS)
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(self.workers)]
        for worker in self._threads:
            worker.start()

    def request(
        self, pictures: Sequence[Drawn], owner: str, *, guess: bool = False
    ) -> dict[str, Future[Any]]:
        """Each picture's file. The owner's earlier guesses are given up, and their futures hold None."""
        with self._changed:
            outdated = self._guesses.pop(owner, ())
            jobs = {picture.id: self._job(picture) for picture in pictures}
            waiting = [job for job in jobs.values() if not job.is_taken and not job.is_wanted]
            if guess:
                self._guesses[owner] = deque(waiting)
            else:
                self._want(waiting)
            for job in set(outdated) - set(jobs.values()):
                if not job.is_taken and not job.is_wanted:
                    job.is_taken = True
                    self._finish(job, None)
            if waiting:
                self._changed.notify()
        return {id: job.future for id, job in jobs.items()}

    def files(self, pictures: Sequence[Drawn]) -> dict[str, bytes]:
        return {id: future.result() for id, future in self.request(pictures, owner="").items()}

    def compute(self, work: Callable[[], Any]) -> Any:
        job = Job(work)
        with self._changed:
            self._want([job])
            self._changed.notify()
        return job.future.result()

    def seconds_for(self, medium: Medium, count: int) -> float:
        """What so many pictures have lately taken of all the workers' time; 0 before the first."""
        with self._changed:
            return statistics.median(self._seconds_per_picture.get(medium, [0])) * count / self.workers

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        for worker in self._threads:
            worker.join()

    def _want(self, jobs: list[Job]) -> None:
        for job in jobs:
            job.is_wanted = True
        self._wanted.extend(jobs)

    def _job(self, picture: Drawn) -> Job:
        if picture.id not in self._cache:
            return self._unfinished.setdefault(picture.id, Job(picture))
        self._cache.move_to_end(picture.id)
        job = Job(picture, is_taken=True)
        job.future.set_result(self._cache[picture.id])
        return job

    def _finish(self, job: Job, result: Any, error: BaseException | None = None) -> None:
        if isinstance(job.work, Drawn):
            del self._unfinished[job.work.id]
            if result is not None:
                self._cache[job.work.id] = result
                self._cached_bytes += len(result)
                while self._cached_bytes > CACHE_BYTES:
                    self._cached_bytes -= len(self._cache.popitem(last=False)[1])
        if error:
            job.future.set_exception(error)
        else:
            job.future.set_result(result)

    def _work(self) -> None:
        while True:
            with self._changed:
                while not (batch := self._next_batch()):
                    if self._is_closed:
                        return
                    self._changed.wait()
                if self._wanted or self._guesses:
                    self._changed.notify()
            try:
                results, error = self._run(batch), None
            except Exception as failure:
                results, error = [None] * len(batch), failure
            with self._changed:
                for job, result in zip(batch, results, strict=True):
                    self._finish(job, result, error)

    def _next_batch(self) -> list[Job]:
        batch = self._take(self._wanted)
        while not batch and self._guesses and not self._is_closed:
            # Guesses take turns: an owner with more to render goes to the back.
            owner = next(iter(self._guesses))
            queue = self._guesses.pop(owner)
            batch = self._take(queue)
            if queue:
                self._guesses[owner] = queue
        return batch

    def _take(self, queue: deque[Job]) -> list[Job]:
        batch: list[Job] = []
        while queue and (queue[0].is_taken or not batch or self._fits(queue[0], batch)):
            job = queue.popleft()
            if not job.is_taken:
                job.is_taken = True
                batch.append(job)
        return batch

    def _fits(self, job: Job, batch: list[Job]) -> bool:
        first, other = batch[0].work, job.work
        if not (isinstance(first, Drawn) and isinstance(other, Drawn)) or len(batch) == LARGEST_BATCH:
            return False
        is_alike = first.medium is other.medium and first.genome.shape == other.genome.shape
        latest = self._seconds_per_picture.get(first.medium, [1])[-1]
        return is_alike and (len(batch) + 1) * latest <= BATCH_SECONDS

    def _run(self, batch: list[Job]) -> list[Any]:
        first = batch[0].work
        if not isinstance(first, Drawn):
            return [first()]
        start = time.perf_counter()
        files = first.medium.render_files(np.stack([job.work.genome for job in batch]))  # type: ignore[union-attr]
        seconds = (time.perf_counter() - start) / len(batch)
        with self._changed:
            self._seconds_per_picture.setdefault(first.medium, deque(maxlen=TIMINGS_KEPT)).append(seconds)
        return files


def leave_cores_to_workers(media: Iterable[Medium | None]) -> None:
    """There is a worker for each core, so a generator's own threads would only compete with them.

    Call it before any worker renders, since a thread keeps the setting that it first finds.
    """
    if any(isinstance(medium, StyleGan) for medium in media):
        import torch

        torch.set_num_threads(1)
