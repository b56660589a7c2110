"""Gathers the papers' checks and runs into one report."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from evostudy.analysis.layout.blocks import Block, Chapter, Document, Heading
from evostudy.analysis.layout.document import section_tables, write_document, write_results
from evostudy.app.reproduction import PAPERS, modules
from evostudy.app.reproduction.checks import Check, Verdict, uncheckable
from evostudy.common.sections import Paragraph, Section, Table

_RULES = (
    "Each printed value is set against what the same paper's other tables give. No paper prints raw data, "
    "and none is invented here. A value agrees if rounding or cutting off the recomputed one gives it. "
    "Where runs of this package have participants, they are simulated and show nothing about people."
)


def write_reproduction(
    papers: Sequence[str], out: Path, *, runs: bool, quick: bool, announce: Callable[[str], None]
) -> dict[str, Any]:
    # A folder that cannot be written should fail now, not after the runs.
    out.mkdir(parents=True, exist_ok=True)
    results: dict[str, Any] = {}
    chapters = []
    for paper in papers:
        found = modules(paper)
        audits = [module.printed_tables() for module in found if hasattr(module, "printed_tables")]
        checks = [*(check for audit in audits for check in audit.checks), *uncheckable(paper)]
        derived = [table for audit in audits for table in audit.derived]
        counts = Counter(check.verdict for check in checks)
        verdicts = {verdict: counts[verdict] for verdict in get_args(Verdict)}
        announce(f"{paper}: " + ", ".join(f"{verdict} {count}" for verdict, count in verdicts.items()))
        sections: list[Section] = []
        for module in found:
            if runs and hasattr(module, "sections"):
                announce(f"  running {module.__name__.rpartition('.')[2]}...")
                sections += module.sections(quick=quick)
        blocks: list[Block] = [Heading("The printed tables"), *_check_tables(checks), *derived]
        blocks += [block for section in sections for block in (Heading(section.title), *section.blocks)]
        chapters.append(Chapter(PAPERS[paper], blocks))
        results[paper] = {
            "verdicts": verdicts,
            "checks": [asdict(check) for check in checks],
            "derived": [vars(table) for table in derived],
            "sections": section_tables(sections),
        }
    rows = [
        {"Paper": PAPERS[paper]}
        | {verdict.capitalize(): count for verdict, count in result["verdicts"].items()}
        for paper, result in results.items()
    ]
    summary = Chapter("Summary", [Paragraph(_RULES), Table("Checks of the printed tables", rows)])
    scope = (
        "Printed tables only"
        if not runs
        else "Printed tables, and quick runs with few seeds"
        if quick
        else "Printed tables and runs"
    )
    write_document(Document("The source papers, recomputed", scope, [summary, *chapters]), out)
    return write_results({"runs": runs, "quick": quick, "papers": results}, out)


def _check_tables(checks: Sequence[Check]) -> list[Table]:
    captions = {
        "differs": "What differs",
        "agrees": "What agrees",
        "cannot be checked": "What cannot be checked",
    }
    columns = ("where", "quantity", "printed", "recomputed", "verdict")
    tables = (
        Table(
            caption,
            [
                {name.capitalize(): getattr(check, name) for name in columns}
                for check in checks
                if check.verdict == verdict
            ],
        )
        for verdict, caption in captions.items()
    )
    return [table for table in tables if table.rows]
