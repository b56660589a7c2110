"""Tables and figures as files for a paper."""

import math
import re
import threading
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import xlsxwriter
from matplotlib.figure import Figure

from evostudy.analysis.layout.blocks import Drawing
from evostudy.analysis.layout.numbers import cell_text, is_numeric
from evostudy.analysis.layout.plots import GREY, INK
from evostudy.common.sections import Table

SIMULATED = "Simulated participants, not people"

_INCHES_WIDE = 7.0
_STYLE: dict[Any, Any] = {
    "font.family": ["sans-serif", "DejaVu Sans"],
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "evostudy",
    # Publishers refuse Type 3 fonts, which are matplotlib's default.
    "pdf.fonttype": 42,
}
# matplotlib's settings are global, and a server may write two reports at once.
_STYLE_LOCK = threading.Lock()
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\n": " ",
        "\r": " ",
        "—": "---",
        "²": "$^2$",
        "<": "$<$",
        ">": "$>$",
    }
    | {"−": "$-$", "×": r"$\times$", "±": r"$\pm$", "≤": r"$\le$", "≥": r"$\ge$", "→": r"$\to$"}
    | {
        "α": r"$\alpha$",
        "ε": r"$\varepsilon$",
        "η": r"$\eta$",
        "ρ": r"$\rho$",
        "χ": r"$\chi$",
        "σ": r"$\sigma$",
    }
)


def file_stem(kind: str, number: int, caption: str) -> str:
    words = re.findall(r"[a-z0-9]+", caption.lower().split(". ")[0])
    return "-".join([kind, f"{number:02}", *words[:6]])[:80]


def headings(table: Table) -> list[str]:
    return list(dict.fromkeys(heading for row in table.rows for heading in row))


def column_texts(table: Table) -> dict[str, list[str]]:
    """A heading that a row lacks is blank there, unlike a value of None."""
    return {name: [cell_text(name, row.get(name, "")) for row in table.rows] for name in headings(table)}


def write_figure(drawing: Drawing, stem: Path, *, simulated: bool) -> bytes:
    """Writes SVG and PDF, and returns the SVG."""
    with _STYLE_LOCK, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The SVG keeps text as text, so the browser shows what the PDF's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=(_INCHES_WIDE, drawing.inches_high))
        drawing.draw(figure)
        if simulated:
            figure.text(0.005, 0.005, "Simulated", color="#9a3412", fontsize=7, va="bottom")
        figure.savefig(stem.with_suffix(".svg"), metadata={"Date": None})
        figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
    return stem.with_suffix(".svg").read_bytes()


def write_latex(table: Table, stem: Path, *, simulated: bool) -> None:
    columns = column_texts(table)
    caption = f"{table.caption} ({SIMULATED.lower()})" if simulated else table.caption
    header, *body = (
        " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"
        for row in (columns, *zip(*columns.values(), strict=True))
    )
    alignment = "".join(
        "r" if is_numeric(texts) else "l" if max(map(len, texts)) < 40 else r"p{0.3\linewidth}"
        for texts in columns.values()
    )
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}",
        r"\begin{table}\centering\small",
        rf"\caption{{{caption.translate(_LATEX)}}}\label{{{stem.name}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignment}}}\toprule",
        header + r" \midrule",
        *body,
        r"\bottomrule\end{tabular}}",
        r"\end{table}",
    ]
    stem.with_suffix(".tex").write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_workbook(tables: Mapping[int, Table], path: Path, *, simulated: bool) -> None:
    """A worksheet for each table, with numbers at full precision."""
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        bold, ruled = workbook.add_format({"bold": True}), workbook.add_format({"bold": True, "bottom": 1})
        contents = workbook.add_worksheet("Contents")
        for row, (number, table) in enumerate(tables.items()):
            name = f"Table {number}"
            contents.write_url(row, 0, f"internal:'{name}'!A1", string=name)
            contents.write_string(row, 1, table.caption)
            sheet = workbook.add_worksheet(name)
            sheet.write_string(0, 0, table.caption, bold)
            sheet.write_string(1, 0, SIMULATED if simulated else "")
            for column, (heading, texts) in enumerate(column_texts(table).items()):
                sheet.set_column(column, column, min(max(9, len(heading), *map(len, texts)) + 2, 60))
                sheet.write_string(2, column, heading, ruled)
                for line, cells in enumerate(table.rows, 3):
                    value = cells.get(heading)
                    if isinstance(value, str):
                        sheet.write_string(line, column, value)
                    elif value is not None and math.isfinite(value):
                        sheet.write(line, column, value)
