"""Building tables whose cells are all text."""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.arrays import Ints
from engine.corpus.reading.guards import check_shape
from engine.corpus.values.cells import Column, blanked, flags

TEXT = pa.large_string()
LIST_SEPARATOR = "; "


def cell_text(value: Any) -> str | None:
    """A value as a spreadsheet would show it: 3 for 3.0, and no midnight after a date."""
    if value is None or isinstance(value, bytes):
        return None if value is None else value.decode(errors="replace")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list | tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        return LIST_SEPARATOR.join(filter(None, map(cell_text, parts)))
    return str(value).encode(errors="replace").decode()  # JSON can hold half an emoji


def text_column(values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values, TEXT)
    except pa.ArrowException, UnicodeError:
        return pa.array(map(cell_text, values), TEXT)


def nulled(column: Column) -> Column:
    """The column with null for cells of nothing but white space."""
    return blanked(column, flags(pc.or_(pc.utf8_is_space(column), pc.equal(column, ""))))


def text_table(texts: Sequence[str | None]) -> pa.Table:
    return pa.table({"text": nulled(text_column(texts))})


def named_table(names: Sequence[str | None], columns: Sequence[Column]) -> pa.Table:
    return pa.table([nulled(column) for column in columns], names=unique_names(names))


def grid_from_rows(rows: Sequence[Sequence[Any]]) -> list[Column]:
    width = max(map(len, rows), default=0)
    check_shape(len(rows), width)
    return [text_column([row[i] if i < len(row) else None for row in rows]) for i in range(width)]


def concatenated(tables: Sequence[pa.Table]) -> pa.Table:
    """One under the other; a table that lacks a column is blank there."""
    names = {name for table in tables for name in table.column_names}
    check_shape(sum(map(len, tables)), len(names))
    return pa.concat_tables(tables, promote_options="default") if tables else pa.table({})


def with_column(table: pa.Table, name: str, values: Sequence[str | None], runs: Ints) -> pa.Table:
    """Adds a column in which each of the values fills its run of rows."""
    column = text_column(values).take(np.repeat(np.arange(len(values)), runs))
    return table.append_column(unique_names([*table.column_names, name])[-1], column)


def unique_names(names: Iterable[str | None]) -> list[str]:
    """Blank names become "Column 3", and repeated ones "text (2)"."""
    taken: dict[str, str] = {}
    copies: dict[str, int] = {}
    for position, given in enumerate(names, 1):
        words = (cell_text(given) or "").replace("\ufeff", "").replace("\u200b", "").split()
        name = base = " ".join(words) or f"Column {position}"
        while name.lower() in taken:
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        taken[name.lower()] = name
    return list(taken.values())


def listed_rows(rows: Sequence[int]) -> str:
    """Row numbers for a notice, counted from 1."""
    shown = [str(row + 1) for row in rows[:10]]
    return ", ".join(shown if len(rows) <= 10 else [*shown, "…"])
