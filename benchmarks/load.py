"""Loads `evostudy serve demo` over loopback: python -m benchmarks.load [PART ...]"""

import argparse
import asyncio
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks import otree_rival, ready_made
from benchmarks.crowd import Person, Tally, load_page
from evostudy.app.remote import RemoteStudy
from tests.postgres import Postgres
from tests.serving import Server

SETTINGS = ["quota=null", "practice=false", "instructions=[]", "questionnaires={}", "analysis={}"]
THINK = 10
AT_ONCE = 8


class Bench:
    def __init__(self, server: Server) -> None:
        self.process = psutil.Process(server.process.pid)
        self.port = server.port
        with closing(RemoteStudy(server.url)) as remote:
            self._component = remote.component
        self._rng = random.Random(1)

    def person(self, tally: Tally) -> Person:
        return Person(self.port, self._component, tally, self._rng)

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    async def seat(self, count: int, tally: Tally) -> list[Person]:
        people = [self.person(tally) for _ in range(count)]
        for person in people:
            await person.arrive()
        return people

    async def keep_pace(self, person: Person, *, guesses: bool) -> None:
        """A first click at a random moment, then one after each 5 to 15 s of thinking."""
        await person.play_round(self._rng.uniform(0, THINK))
        while True:
            await person.play_round(self._rng.uniform(0.5, 1.5) * THINK, guesses=guesses)

    async def flat_out(self, people: list[Person], is_done: Callable[[], bool]) -> None:
        """People who never think. They are seated first, or the waiting room would hold them back."""

        async def play() -> None:
            while not is_done():
                person = people.pop()
                while not (person.has_ended or is_done()):
                    await person.play_round()
                person.leave()

        await asyncio.gather(*(play() for _ in range(AT_ONCE)))


@contextmanager
def serving(options: argparse.Namespace, *, renders: bool) -> Iterator[Bench]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        env = ready_made.register(folder)
        if options.postgres:
            env["DATABASE_URL"] = stack.enter_context(closing(Postgres())).new_database()
        medium = [] if renders else ["task.medium=ready_made"]
        server = Server("demo", folder, *SETTINGS, "wait_budget_seconds=3", *medium, env=env).start()
        stack.callback(server.kill)
        yield Bench(server)


async def for_seconds(seconds: float, work: list) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*work), seconds)


def summary(tally: Tally) -> str:
    median, high, most = np.percentile(tally.waits, [50, 95, 100]) * 1000
    counts = "".join(f", {count} {name}" for name, count in tally.counts.items() if count)
    return (
        f"{len(tally.waits)} clicks, median {median:.0f} ms, p95 {high:.0f} ms, longest {most:.0f} ms{counts}"
    )


async def paced(options: argparse.Namespace, count: int, *, renders: bool) -> None:
    with serving(options, renders=renders) as bench:
        tally = Tally()
        people, before = await bench.seat(count, tally), bench.cpu_seconds()
        await for_seconds(
            options.seconds, [bench.keep_pace(each, guesses=options.guesses) for each in people]
        )
        print(f"{summary(tally)}; {(bench.cpu_seconds() - before) / options.seconds:.0%} of a core")


async def crowd(options: argparse.Namespace) -> None:
    """500 people, a click every 10 s, ready-made pictures"""
    await paced(options, 500, renders=False)


async def generator(options: argparse.Namespace) -> None:
    """50 people, a click every 10 s, the built-in generator"""
    await paced(options, 50, renders=True)


async def burst(options: argparse.Namespace) -> None:
    """50 people on the built-in generator, while 500 more load the page within 10 s"""
    with serving(options, renders=True) as bench:
        inside, newcomers = Tally(), Tally()

        async def come(delay: float) -> None:
            await asyncio.sleep(delay)
            await load_page(bench.port)
            person = bench.person(newcomers)
            await person.arrive()
            await bench.keep_pace(person, guesses=options.guesses)

        work = [bench.keep_pace(each, guesses=options.guesses) for each in await bench.seat(50, inside)]
        await for_seconds(options.seconds, [*work, *(come(index / 50) for index in range(500))])
        print(f"already in the task: {summary(inside)}\nnewcomers: {summary(newcomers)}")


async def throughput(options: argparse.Namespace) -> None:
    """Rounds a second with ready-made pictures, beside oTree if --otree is given"""
    seconds = options.seconds / 4
    with serving(options, renders=False) as bench:
        tally = Tally()
        people = await bench.seat(otree_rival.PEOPLE, tally)
        await bench.flat_out(people, lambda: len(tally.waits) >= 40)
        tally.waits.clear()
        start, before, own_before = time.monotonic(), bench.cpu_seconds(), time.process_time()
        await bench.flat_out(people, lambda: time.monotonic() > start + seconds)
        rounds = len(tally.waits)
        rate = rounds / (time.monotonic() - start)
        server, own = bench.cpu_seconds() - before, time.process_time() - own_before
    print(f"EvoStudy: {rate:.0f} a second; CPU a round: {server / rounds * 1000:.2f} ms, and", end=" ")
    print(f"{own / rounds * 1000:.2f} ms in the load generator")
    if not options.otree:
        return
    pictures = ready_made.ReadyMade().files
    with (
        tempfile.TemporaryDirectory() as folder,
        otree_rival.otree_server(options.otree, Path(folder, "app"), pictures) as port,
    ):
        for variant in ("files", "inline"):
            theirs = await otree_rival.rounds_a_second(port, variant, AT_ONCE, seconds)
            print(f"oTree, pictures {variant}: {theirs:.0f} a second; ratio {rate / theirs:.1f}")


async def memory(options: argparse.Namespace) -> None:
    """The server's memory over 20,000 rounds with ready-made pictures"""
    with serving(options, renders=False) as bench:
        sizes: dict[int, int] = {}
        tally = Tally()

        def is_done() -> bool:
            if (mark := len(tally.waits) // 2500 * 2500) not in sizes:
                sizes[mark] = bench.process.memory_info().rss
            return mark >= 20_000

        await bench.flat_out(await bench.seat(550, tally), is_done)
    print(", ".join(f"{rounds:,}: {size / 1e6:.0f} MB" for rounds, size in sizes.items()))


PARTS = {part.__name__: part for part in (throughput, crowd, generator, burst, memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default="throughput", choices=list(PARTS))
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument(
        "--guesses", action="store_true", help="render ahead at each selection, as the page does"
    )
    parser.add_argument("--postgres", action="store_true", help="start PostgreSQL and use it")
    parser.add_argument(
        "--otree", type=Path, help="the `otree` program, from a virtual environment of its own"
    )
    options = parser.parse_args()
    for name in np.atleast_1d(options.parts):
        print(f"{PARTS[name].__doc__}:", flush=True)
        asyncio.run(PARTS[name](options))


if __name__ == "__main__":
    main()
