"""Times whole `export` and `report` commands on large studies: python -m benchmarks.large_study [PEOPLE ...]

A few simulated participants take the demo, and their logs and results are copied under new ids. The other
pictures that they selected are left out of the copies, since neither command reads them.
"""

import argparse
import shutil
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks.commands import measure
from evostudy.study.file.reading import load_study
from evostudy.study.host import Host
from evostudy.study.participant import public_id, replay
from evostudy.study.pilot import run_pilot
from evostudy.study.store.database import Database

PILOTED = 6


def grow(folder: Path, people: int) -> None:
    study = load_study("demo", ())
    with closing(Database(folder)) as database:
        with database.read() as log:
            ids = [row.id for row in log.participants()]
        if not ids:
            with closing(Host(study, Database(folder))) as host:
                run_pilot(study, host.answer_here, count=PILOTED, seed=1)
            return grow(folder, people)
        for place, original in enumerate(ids[:PILOTED]):
            with database.write() as log:
                person, (first, *rest) = replay(study, log.events(original)), log.events(original)
                made = [step.task.results(person.blocks[step.key]) for step in person.completed(study)]
                files = log.blobs(original, [id for results in made for id in results.values()])
                for index in range(len(ids) + place, people, PILOTED):
                    id = public_id(f"copy {index}")
                    copy = replace(person, id=id, enrolled_at=person.enrolled_at + 1 + index / 1000)
                    first.data["outcome"]["id"] = id
                    log.append(id, [replace(first, time=copy.enrolled_at), *rest])
                    log.add_participant(copy.row(study))
                    log.save_snapshot(id, vars(copy))
                    log.keep(id, files)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people", type=int, nargs="*", default=[60, 2000], help="10,000 need 6 GB of disk")
    parser.add_argument("--keep", type=Path, help="a folder in which the studies stay for the next run")
    options = parser.parse_args()
    for people in options.people:
        with tempfile.TemporaryDirectory() as scratch:
            data, out = (options.keep or Path(scratch)) / str(people), Path(scratch, "out")
            grow(data, people)
            for command in ("export", "report"):
                figures = measure(
                    "-m", "evostudy", command, "demo", "--data", data, "--out", out, "--simulated"
                )
                print(f"{people:6,} participants, {command}: {figures}", flush=True)
                shutil.rmtree(out)


if __name__ == "__main__":
    main()
