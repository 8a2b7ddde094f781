"""What kind of values a column holds, judged from a sample of it."""

from typing import Literal

import numpy as np
import pyarrow as pa

from engine.corpus.values.cells import Column, has_value, matches, sample, word_counts
from engine.corpus.values.dates import parse_dates
from engine.corpus.values.numbers import parse_numbers

ColumnKind = Literal["text", "category", "number", "date", "other"]

MOST = 0.9  # a few typing slips do not change what a column is


def column_kind(column: Column) -> ColumnKind:
    """Bare years count as dates; "other" is for identifiers, addresses and empty columns."""
    cells = sample(column)
    cells = cells.filter(has_value(cells))
    if not len(cells):
        return "other"
    numeric = float(np.isfinite(parse_numbers(cells)).mean()) >= MOST
    if _are_dates(cells, numeric):
        return "date"
    if numeric:
        return "number"
    variety, words = len(cells.unique()) / len(cells), word_counts(cells).mean()
    if words >= 8 or (words >= 1.5 and variety > 0.5):
        return "text"
    return "category" if variety <= 0.7 else "other"


def _are_dates(cells: pa.Array, numeric: bool) -> bool:
    # Of plain numbers, only 2024 and 20240305 look like dates on their own.
    if numeric and matches(cells, r"^\s*(1[5-9]|20)\d\d(\.0|[01]\d[0-3]\d)?\s*$").mean() < 0.99:
        return False
    return bool(np.isnat(parse_dates(cells, day_first=True)).mean() <= 1 - MOST)
