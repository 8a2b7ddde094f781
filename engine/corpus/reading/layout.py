"""Finds the table in a grid of cells: under any titles, with or without a header."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.arrays import Flags, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, message
from engine.corpus.column_names import is_column_name
from engine.corpus.reading.tables import TEXT, grid_from_rows, named_table, nulled
from engine.corpus.reading.types import FileNote, Part, Request
from engine.corpus.values import Column, parse_dates, parse_numbers
from engine.corpus.values.cells import as_text, flags, matches, shortened, word_counts

TOP = 200  # rows looked at
MOST_TITLE_ROWS = 30
MOST_VOTERS = 200  # columns asked whether a row is the header
SENTENCE_END = r"[.!。！…]\s*$"
TOTAL = r"(?i)^\s*((grand )?totals?|sum|summe|gesamt|totale|итого|合计|总计|合計):?\s*$"
QUESTION = r"[?？:：]\s*$|^Q\d"


@dataclass(frozen=True)
class Layout:
    header_row: int  # from 1; 0 if there is none
    first_row: int  # where the data starts, from 0


def table_part(request: Request, format_name: str, rows: list[list[Any]]) -> Part:
    """The table in rows of cells, such as a sheet's."""
    grid = grid_from_rows(rows)
    layout = find_layout(grid, request.options.header_row)
    table, _grid_rows, notices = cut_table(grid, layout)
    note = FileNote(
        request.name, format_name, len(table), header_row=layout.header_row, notices=notices
    )
    return Part(table, note)


def find_layout(grid: list[Column], header_row: int | None) -> Layout:
    """Where the header and the data are. `header_row` is the user's own answer, if any."""
    if header_row is not None:
        if header_row > (len(grid[0]) if grid else 0):
            raise TopicscopeError(
                "The header cannot be in row {row:,}: the table is not that long.", row=header_row
            )
        return Layout(header_row, header_row)
    top = [nulled(pc.utf8_slice_codeunits(as_text(column[:TOP]), 0, 1000)) for column in grid]
    filled = np.array([flags(column.is_valid()) for column in top]).T
    if not filled.any():
        return Layout(0, 0)
    first, start = int(np.argmax(filled.any(axis=1))), _first_table_row(top, filled)
    if _is_header([column[start:] for column in top]):
        return Layout(start + 1, start + 1)
    if start > first and _is_header([column[first:] for column in top]):
        return Layout(first + 1, first + 1)
    return Layout(0, first)


def cut_table(grid: list[Column], layout: Layout) -> tuple[pa.Table, Ints, tuple[Message, ...]]:
    """The table, the row of the grid that each of its rows came from, and what was passed over."""
    names = [
        column[layout.header_row - 1].as_py() if layout.header_row else None for column in grid
    ]
    body = [nulled(column[layout.first_row :]) for column in grid]
    used = [i for i, cells in enumerate(body) if cells.null_count < len(cells) or _given(names[i])]
    if not used:
        return pa.table({}), np.zeros(0, int), ()
    table = named_table([names[i] for i in used], [body[i] for i in used])
    blank, repeated = _blank_rows(table), _header_repeats(table, [names[i] for i in used])
    totals = _totals_row(table, blank)
    kept = ~(blank | repeated | totals)
    notices = _notices(grid, layout, int(np.trim_zeros(~blank).size - (~blank).sum()), repeated)
    if totals.any():
        notices += (message("The row of totals under the table was skipped."),)
    rows = layout.first_row + np.flatnonzero(kept)
    return table if kept.all() else table.filter(kept), rows, notices


def _given(name: str | None) -> bool:
    return bool(name and name.strip())


def _first_table_row(top: list[pa.Array], filled: Flags) -> int:
    """Titles and "Exported by: …" lines fill fewer cells than the header does."""
    counts = filled.sum(axis=1)
    rows = np.flatnonzero(counts).tolist()
    usual = float(np.percentile(counts[rows], 75, method="higher"))
    wide = next(row for row in rows if counts[row] >= max(min(2, usual), 0.7 * usual))
    for row in rows[:MOST_TITLE_ROWS]:
        cells = [column[row].as_py() for column in top if column[row].is_valid]
        named = sum(map(is_column_name, cells))
        set_apart = not counts[row - 1] and rows.index(row) <= 3 * usual
        if row > wide and (counts[row] < counts[wide] or not set_apart):
            continue
        if 2 * named > len(cells) and (len(cells) > 1 or usual == 1) and counts[row] >= usual / 2:
            return int(row)
    return int(wide if rows.index(wide) <= MOST_TITLE_ROWS else rows[0])


def _is_header(columns: list[pa.Array]) -> bool:
    """Each column votes on whether its first cell is unlike those below it."""
    named = [column for column in columns if column[0].is_valid][:MOST_VOTERS]
    firsts = [column[0].as_py().strip() for column in named]
    numbered = firsts == [str(number) for number in range(len(firsts))]
    if numbered and any(np.isnan(parse_numbers(column[1:])).all() for column in named):
        return True  # pandas numbers the columns that it has no names for
    votes = sum(
        _vote(first, column[1:].drop_null()) for first, column in zip(firsts, named, strict=True)
    )
    return votes > 0 if len(named) == 1 else votes >= 0


def _vote(first: str, below: pa.Array) -> float:
    recurs = flags(pc.equal(pc.utf8_trim_whitespace(below), first)).any()
    if is_column_name(first):
        return 0.25 if recurs else 2  # "complaint" may be a column's name, or a row's label
    cell = pa.array([first], TEXT)
    if _are_values(cell)[0]:
        return -1
    if not len(below):
        return 0
    if _are_values(below[:30]).mean() > 0.8:
        return 2
    if recurs:
        return -2
    if len(below) >= 5 * len(below.unique()):
        return 1
    if matches(cell, QUESTION)[0] and matches(below, QUESTION).mean() < 0.1:
        return 1
    if re.sub(r"\d+", "0", first) == re.sub(r"\d+", "0", below[0].as_py()):
        return -1  # one of a series: T-001, T-002
    words, usual = int(word_counts(cell)[0]), word_counts(below)
    if words > 4 or matches(cell, SENTENCE_END + "|[,，]")[0]:
        return -1
    is_identifier = re.fullmatch(r"[A-Za-z]\w*(_|[a-z][A-Z]|\d)\w*", first, re.ASCII)
    return 1 if is_identifier or 2 * max(words, 1) < np.percentile(usual, 10) else 0


def _are_values(cells: pa.Array) -> Flags:
    return np.isfinite(parse_numbers(cells)) | ~np.isnat(parse_dates(cells, day_first=True))


def _blank_rows(table: pa.Table) -> Flags:
    filled = np.logical_or.reduce([flags(column.is_valid()) for column in table.columns])
    rows = np.flatnonzero(filled)
    # In a single column a gap is someone's empty answer, unless the file is double-spaced.
    if table.num_columns == 1 and (np.diff(rows) == 1).any():
        filled[rows[0] : rows[-1]] = True
    return ~filled


def _totals_row(table: pa.Table, blank: Flags) -> Flags:
    totals = np.zeros(len(table), bool)
    for last in np.flatnonzero(~blank)[1:][-1:].tolist():
        cells = pa.array([column[last].as_py() for column in table.columns], TEXT).drop_null()
        is_sum = len(cells) > 1 and np.isfinite(parse_numbers(cells[1:])).all()
        totals[last] = is_sum and matches(cells, TOTAL)[0]
    return totals


def _header_repeats(table: pa.Table, names: list[str | None]) -> Flags:
    """Where files were pasted together, header and all."""
    same = [
        flags(pc.equal(column, name))
        for column, name in zip(table.columns, names, strict=True)
        if _given(name)
    ]
    return np.logical_and.reduce(same) if len(same) > 1 else np.zeros(len(table), bool)


def _notices(
    grid: list[Column], layout: Layout, blank: int, repeated: Flags
) -> tuple[Message, ...]:
    notices = []
    above = [cell for c in grid for cell in c[: max(layout.header_row - 1, 0)].to_pylist()]
    if title := next(filter(_given, above), None):
        notices.append(
            message("The rows above the header were skipped: “{title}”.", title=shortened(title))
        )
    if blank:
        notices.append(message("Empty rows skipped: {count:,}.", count=blank))
    if repeated.any():
        notices.append(
            message("Repeats of the header skipped: {count:,}.", count=int(sum(repeated)))
        )
    return tuple(notices)
