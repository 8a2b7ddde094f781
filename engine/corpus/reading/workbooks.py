"""Excel and OpenDocument workbooks."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow.compute as pc
import python_calamine as calamine
lazy from lxml import html

from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.column_roles import propose_text
from engine.corpus.reading.delimited import read_delimited
from engine.corpus.reading.guards import check_shape, damaged_if_it_fails
from engine.corpus.reading.layout import table_part
from engine.corpus.reading.separators import HEAD
from engine.corpus.reading.tables import concatenated, with_column
from engine.corpus.reading.types import Part, Request

FILLED = rb'"(?![^>]*/>)'
WIDE_CELL = re.compile(rb' r="([A-Z]{2,3})\d+' + FILLED)
LAST_ROW = re.compile(rb'(?s:.*) r="[A-Z]+(\d+)' + FILLED)


def read_workbook(request: Request) -> Part:
    """The chosen sheet; or the one with the most text, and any others with the same columns."""
    with request.source.path.open("rb") as file:
        with damaged_if_it_fails(request.name):
            _check_extent(request.source.path)
            workbook, sheets, visible = _open(file)
        wanted = _chosen(request, sheets) or visible or sheets
        parts = {}
        for done, sheet in enumerate(wanted):
            request.report(done / len(wanted))
            with damaged_if_it_fails(request.name):
                rows = _rows(workbook, sheet)
            if len(wanted) == 1 or len(rows) >= (request.options.header_row or 0):
                parts[sheet] = table_part(request, "workbook", rows)
    if not parts:
        return table_part(request, "workbook", [])
    return _combined(parts, tuple(sheets))


def read_false_workbook(request: Request) -> Part:
    """Many sites export an HTML table or tab-separated text, and call it .xls."""
    if not re.search("<table", request.text(HEAD), re.I):
        return read_delimited(request)
    markup = request.text().encode()
    with damaged_if_it_fails(request.name):
        page = html.fromstring(markup, parser=html.HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    rows = [
        [str(cell.text_content()).strip() for cell in row.xpath("td|th|cell")]
        for row in page.xpath("//tr|//row")
    ]
    return table_part(request, "html", rows)


def _open(file: BinaryIO) -> tuple[calamine.CalamineWorkbook, list[str], list[str]]:
    workbook = calamine.CalamineWorkbook.from_filelike(file)  # by content, not by suffix
    sheets = [s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    return workbook, [sheet.name for sheet in sheets], visible


def _check_extent(path: Path) -> None:
    """calamine sets aside the whole rectangle, so one cell far away could take all memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            rows, columns = 0, 1
            with archive.open(name) as sheet:
                while block := sheet.read(2**24) + sheet.readline(200):
                    rows = max(rows, int(last[1]) if (last := LAST_ROW.match(block)) else 0)
                    columns = max([columns, *map(_column_number, set(WIDE_CELL.findall(block)))])
            check_shape(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def _chosen(request: Request, sheets: list[str]) -> list[str]:
    wanted = request.options.sheet
    if wanted is None:
        return []
    found = [sheet for sheet in sheets if sheet.strip().lower() == wanted.strip().lower()]
    if not found:
        raise TopicscopeError(
            "“{name}” has no sheet “{sheet}”. Its sheets are: {sheets}.",
            name=request.name,
            sheet=wanted,
            sheets=", ".join(sheets),
        )
    return found[:1]


def _rows(workbook: calamine.CalamineWorkbook, name: str) -> list[list[Any]]:
    """The cells from A1 on. A cell merged down over several rows belongs to each of them."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    last_row, last_column = sheet.end or (0, 0)
    check_shape(last_row, last_column + 1)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, empty_as_none=True)
    for (top, left), (bottom, right) in merged:
        if left == right and left <= last_column:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _text_size(part: Part) -> int:
    text = propose_text(part.table)
    return int(pc.sum(pc.binary_length(part.table[text])).as_py()) if text else len(part.table) > 0


def _combined(parts: dict[str, Part], sheets: tuple[str, ...]) -> Part:
    filled = {sheet: part for sheet, part in parts.items() if len(part.table)} or parts
    main = max(filled.values(), key=_text_size) if len(filled) > 1 else next(iter(filled.values()))
    alike = {
        sheet: part.table
        for sheet, part in filled.items()
        if part is main
        or (main.note.header_row and set(part.table.column_names) == set(main.table.column_names))
    }
    table, notices = concatenated(list(alike.values())), main.note.notices
    if len(alike) > 1:
        table = with_column(table, "sheet", list(alike), np.array([*map(len, alike.values())]))
        notices += (message("Sheets with the same columns: {sheets}.", sheets=", ".join(alike)),)
    if others := [sheet for sheet in filled if sheet not in alike]:
        notices += (message("Sheets that were not read: {sheets}.", sheets=", ".join(others)),)
    note = replace(main.note, rows=len(table), sheet=next(iter(alike)), sheets=sheets)
    return Part(table, replace(note, notices=notices))
