"""Writes a document as one HTML file, with its tables and figures beside it."""

import base64
import io
import json
import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from PIL import Image

from evostudy.analysis.layout import files, plots
from evostudy.analysis.layout.blocks import Block, Document, Drawing
from evostudy.analysis.layout.numbers import is_numeric
from evostudy.analysis.layout.paired_tests import paired_table
from evostudy.common.sections import PairedTests, Paragraph, Pictures, Plot, Section, Table

_STATISTIC = re.compile(r"\b(t|F|p|d|r|M|SD|n)(z?)((?:\([\d., ]+\))? (?:=|&lt;|&gt;) [−.\d]+)")
_LARGEST_PICTURE = 512
_SHORT_TEXT = 14


def write_document(document: Document, out: Path) -> None:
    for folder, pattern in (("figures", "figure-[0-9][0-9]*"), ("tables", "table-[0-9][0-9]*.tex")):
        (out / folder).mkdir(parents=True, exist_ok=True)
        # Numbers shift between runs, and an old file would pass for a current one.
        for stale in (out / folder).glob(pattern):
            stale.unlink()
    typesetter = _Typesetter(out, simulated=document.simulated)
    numbered = [
        *enumerate((chapter for chapter in document.chapters if chapter.blocks), 1),
        *zip("ABCDEFGH", (chapter for chapter in document.appendices if chapter.blocks), strict=False),
    ]
    chapters = [
        {
            "number": number,
            "title": chapter.title,
            "blocks": [typesetter.view(block) for block in chapter.blocks],
        }
        for number, chapter in numbered
    ]
    files.write_workbook(typesetter.tables, out / "tables.xlsx", simulated=document.simulated)
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["symbols"] = _italic_symbols
    page = templates.get_template("report.html").render(
        document=document, chapters=chapters, mark=files.SIMULATED
    )
    (out / "report.html").write_text(page, encoding="utf-8")


def write_results(results: Mapping[str, Any], out: Path) -> dict[str, Any]:
    plain = _plain(results)
    (out / "results.json").write_text(json.dumps(plain, indent=1, allow_nan=False) + "\n", encoding="utf-8")
    return plain


def section_tables(sections: Sequence[Section]) -> list[dict[str, Any]]:
    """The numbers of these sections, for results.json."""
    return [
        {
            "title": section.title,
            "tables": [
                vars(table) for block in section.blocks if isinstance(table := _resolved(block), Table)
            ],
        }
        for section in sections
    ]


class _Typesetter:
    """Numbers the tables and figures in the order met, and writes their files."""

    def __init__(self, out: Path, *, simulated: bool) -> None:
        self.tables: dict[int, Table] = {}
        self._figures = 0
        self._out = out
        self._simulated = simulated

    def view(self, block: Block) -> dict[str, Any]:
        block = _resolved(block)
        view = {"kind": type(block).__name__.lower(), **vars(block)}
        if isinstance(block, Table):
            number = len(self.tables) + 1
            self.tables[number] = block
            stem = self._out / "tables" / files.file_stem("table", number, block.caption)
            files.write_latex(block, stem, simulated=self._simulated)
            columns = files.column_texts(block)
            kinds = [_column_kind(texts) for texts in columns.values()]
            rows = list(zip(*columns.values(), strict=True))
            view |= {"number": number, "headings": list(columns), "kinds": kinds, "rows": rows}
        elif isinstance(block, Drawing):
            self._figures += 1
            stem = self._out / "figures" / files.file_stem("figure", self._figures, block.caption)
            svg = files.write_figure(block, stem, simulated=self._simulated)
            view |= {"number": self._figures, "source": _data_address(svg, "image/svg+xml")}
        elif isinstance(block, Pictures):
            view["pictures"] = [{"label": label, **_picture(content)} for label, content in block.pictures]
        return view


def _resolved(block: Block) -> Block:
    if isinstance(block, PairedTests):
        block = paired_table(block)
    if isinstance(block, Table) and not block.rows:
        return Paragraph(f"{block.caption.rstrip('.')}: no data yet.")
    if isinstance(block, Plot):
        if not any(row.get(block.x) is not None and row.get(block.y) is not None for row in block.rows):
            return Paragraph(f"{block.caption.rstrip('.')}: no data yet.")
        points = {(row.get(block.x), row.get(block.by or "")) for row in block.rows}
        is_averaged = block.kind != "scatter" and len(points) < len(block.rows) and "95%" not in block.caption
        caption = f"{block.caption.rstrip('.')}. Means with 95% intervals." if is_averaged else block.caption
        return Drawing(caption, partial(plots.section_plot, plot=block))
    return block


def _column_kind(texts: list[str]) -> str:
    return "number" if is_numeric(texts) else "short" if max(map(len, texts)) <= _SHORT_TEXT else "text"


def _picture(content: bytes) -> dict[str, Any]:
    if content.lstrip().startswith(b"<"):
        return {"source": _data_address(content, "image/svg+xml"), "is_wide": False}
    picture = Image.open(io.BytesIO(content))
    is_wide = picture.width > _LARGEST_PICTURE and picture.width >= 1.6 * picture.height
    if is_wide or (len(content) < 30_000 and max(picture.size) <= _LARGEST_PICTURE):
        return {"source": _data_address(content, Image.MIME[str(picture.format)]), "is_wide": is_wide}
    picture.thumbnail((_LARGEST_PICTURE, _LARGEST_PICTURE), reducing_gap=1)
    smaller = io.BytesIO()
    picture.convert("RGB").save(smaller, "jpeg", quality=85)
    return {"source": _data_address(smaller.getvalue(), "image/jpeg"), "is_wide": False}


def _data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _italic_symbols(text: str) -> Markup:
    return Markup(_STATISTIC.sub(r'<span class="result"><i>\1</i><sub>\2</sub>\3</span>', str(escape(text))))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value
