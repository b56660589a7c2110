from pathlib import Path
from typing import Any

from evostudy.analysis.report import write_report
from evostudy.study.export import Export
from evostudy.study.store.database import Database
from evostudy.study.study import Study


def report_study(
    study: Study, database: Database, out: Path, *, simulated: bool = False, codes: Path | None = None
) -> dict[str, Any]:
    """Writes the report to `out`, and the export that it was computed from to `out`/export."""
    export = Export(study, database, simulated=simulated)
    export.write(out / "export", for_report=True)
    return write_report(out / "export", out, export.sections, codes=codes)
