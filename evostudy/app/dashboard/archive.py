"""The process behind a download: the server's order comes on its input, and a ZIP file is its output."""

import os
import pickle
import sys
import tempfile
import zipfile
from contextlib import closing, redirect_stdout
from pathlib import Path

from evostudy.common.errors import UserError
from evostudy.study.export import Export
from evostudy.study.store.database import Database
from evostudy.study.study import Study


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    file, path, location, kind, simulated = pickle.load(sys.stdin.buffer)
    study = Study(file, path)
    with tempfile.TemporaryDirectory() as folder, closing(Database(location)) as database:
        out = Path(folder) / kind
        with redirect_stdout(sys.stderr):
            if kind == "report":
                from evostudy.app.reporting import report_study

                report_study(study, database, out, simulated=simulated)
            else:
                Export(study, database, simulated=simulated).write(out)
        with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for each in sorted(out.rglob("*")):
                archive.write(each, each.relative_to(folder))


if __name__ == "__main__":
    try:
        main()
    except (UserError, OSError) as error:
        sys.exit(str(error))
