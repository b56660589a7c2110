"""The entry points: a report on an export, or on anyone's table."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from evostudy.analysis.chapters import answers, finding, methods, outcomes, participants, styleie
from evostudy.analysis.chapters.wording import counted, listed
from evostudy.analysis.export_files import read_export
from evostudy.analysis.layout.blocks import Chapter, Document
from evostudy.analysis.layout.document import section_tables, write_document, write_results
from evostudy.analysis.own_data.columns import Columns
from evostudy.analysis.own_data.reading import read_own_data
from evostudy.analysis.r_script import write_r_script
from evostudy.analysis.results import Analysis, run_analysis
from evostudy.analysis.stats.estimates import Result
from evostudy.common.plan import Plan
from evostudy.common.sections import Cell, Plot, Section

__all__ = ["Columns", "Plan", "analyze", "write_report"]


def write_report(
    export: Path,
    out: Path,
    sections: Callable[[Collection[str]], Sequence[Section]] = lambda excluded: (),
    *,
    codes: Path | None = None,
) -> Result:
    """Reports on an export folder, and returns what results.json holds.

    `sections` is told who is excluded, and gives the task's own parts of the report without them.
    `codes` is a table with the columns participant and code, which is set against people's preferences.
    """
    analysis = run_analysis(read_export(export), codes)
    excluded = {entry["participant"] for entry in analysis.results["exclusions"]}
    return _write(analysis, out, sections(excluded))


def analyze(
    table: str | PathLike[str] | pd.DataFrame,
    out: str | PathLike[str] | None = None,
    *,
    columns: Columns | None = None,
    plan: Plan | None = None,
) -> Result:
    """Analyses a CSV, TSV or XLSX file or a data frame, long or wide, and returns what results.json holds.

    With `out`, also writes the report there. Raises `UserError` for a table that contradicts itself.
    """
    source = table if isinstance(table, pd.DataFrame) else Path(table)
    analysis = run_analysis(read_own_data(source, columns or Columns(), plan or Plan()))
    return _results(analysis, ()) if out is None else _write(analysis, Path(out), ())


def _results(analysis: Analysis, sections: Sequence[Section]) -> Result:
    found = finding.finding(analysis)
    summary = {"plain": found.plain, "apa": found.apa, "cautions": finding.cautions(analysis)}
    return {"finding": summary, **analysis.results, "sections": section_tables(sections)}


def _in_study_order(section: Section, conditions: list[str]) -> Section:
    """Series take their colours in the order met, and a condition should keep one colour throughout."""
    rank: dict[Cell, int] = {name: position for position, name in enumerate(conditions)}

    def ordered(plot: Plot) -> Plot:
        return replace(plot, rows=sorted(plot.rows, key=lambda row: rank.get(row.get(plot.by or ""), 0)))

    return replace(section, blocks=[ordered(b) if isinstance(b, Plot) else b for b in section.blocks])


def _write(analysis: Analysis, out: Path, sections: Sequence[Section]) -> Result:
    study = analysis.study
    subtitle = f"{methods.design_name(study)} study of {listed(study.conditions)}"
    chapters: list[Chapter | Section] = [
        finding.finding_chapter(analysis),
        participants.participants_chapter(analysis),
        outcomes.headline_chapter(analysis),
        outcomes.overview_chapter(analysis),
        styleie.generations_chapter(analysis),
        answers.preferences_chapter(analysis),
        *(_in_study_order(section, study.conditions) for section in sections),
        answers.pictures_chapter(analysis),
        answers.comments_chapter(analysis),
        methods.methods_chapter(analysis),
        methods.provenance_chapter(analysis),
    ]
    appendices = [
        outcomes.other_outcomes_chapter(analysis),
        answers.relations_chapter(analysis),
        answers.choices_chapter(analysis),
        styleie.battery_chapter(analysis),
    ]
    people = counted(len(analysis.analysed), "participant")
    write_document(
        Document(study.title, f"{subtitle} · {people} analysed", chapters, appendices, study.simulated), out
    )
    write_r_script(analysis, out)
    return write_results(_results(analysis, sections), out)
