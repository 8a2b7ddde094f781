"""Whole-column operations on text cells, so that no parser loops over rows."""

from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.arrays import Flags, Ints
from engine.base.messages import Message, message

Column: TypeAlias = pa.Array | pa.ChunkedArray  # noqa: UP040 - isinstance refuses a `type` alias

# Patterns are RE2's, whose \s knows only ASCII.
SPACE = r"[\s\p{Z}\x{200b}\x{feff}]"
# "None" and "unknown" are left alone: they are often real answers.
NO_VALUE = r"(?i)^(n/a|n\.a\.?|nan|nat|null|<na>|\\n|#n/a|#[a-z/0]+[!?]|[-–—]+|[?.])$"
# Scripts written without spaces, where two characters weigh about one word.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"


def as_text(column: Column) -> pa.Array:
    column = column.cast(pa.large_string())
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def flags(column: Column) -> Flags:
    return column.fill_null(False).to_numpy(zero_copy_only=False)


def matches(column: Column, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(column, pattern))


def blanked(column: Column, where: Flags) -> Column:
    return pc.if_else(where, None, column) if where.any() else column


def tidy(column: Column) -> pa.Array:
    """The cells with single spaces inside and none around; empty cells are null."""
    cells = pc.utf8_trim(pc.replace_substring_regex(as_text(column), SPACE + "+", " "), " ")
    return blanked(cells, flags(pc.equal(cells, "")))


def distinct(column: Column) -> tuple[Ints, pa.Array]:
    """Each row's index into the distinct cells (-1 for null), and those cells."""
    encoded = as_text(column).dictionary_encode()
    return encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary


def spread(values: np.ndarray, codes: Ints, blank: object) -> np.ndarray:
    """From one value per distinct cell back to one per row."""
    return np.append(values, np.array([blank], values.dtype))[codes]


def has_value(column: Column) -> Flags:
    """Cells that are neither blank nor a mark such as "N/A"."""
    cells = tidy(column)
    return flags(cells.is_valid()) & ~matches(cells, NO_VALUE + "|^NA$")


def sample(column: Column, size: int = 1000) -> pa.Array:
    """Up to `size` cells from all over the column, the same ones every time."""
    rows = np.flatnonzero(flags(column.is_valid()))
    if len(rows) > size:
        rows = np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
    # Cell by cell, because `take` would first join all the chunks of a huge column.
    cells = pa.array([column[row].as_py() for row in rows.tolist()], column.type)
    return pc.utf8_slice_codeunits(as_text(cells), 0, 1000)


def word_counts(cells: pa.Array) -> Ints:
    """Roughly how many words each cell holds; addresses and codes hold none."""
    if not matches(cells, r"[^\x00-@]").any():  # no letters; the patterns below are slow to compile
        return np.zeros(len(cells), int)
    prose = pc.replace_substring_regex(cells, r"(https?://|www\.)[!-~]+|[\w.+-]+@[\w.-]+", " ")
    prose = pc.replace_substring_regex(prose, UNSPACED + "{1,2}", " xx ")
    prose = pc.replace_substring_regex(prose, r"\S*[\d_/\\]\S*", " ")
    return pc.count_substring_regex(prose, r"\pL[\pL\pM.'’-]+").fill_null(0).to_numpy()


def shortened(value: object) -> str:
    """A value cut to a length that can be quoted in a message."""
    text = str(value)
    return text if len(text) <= 40 else text[:39] + "…"


def unread_notes(column: Column, unread: Flags) -> tuple[Message, ...]:
    """Points out cells that hold something, of which a parser could make nothing."""
    rows = np.flatnonzero(unread & has_value(column))
    if not len(rows):
        return ()
    return (
        message(
            "Values that could not be read count as blank: {count:,} in all, "
            "the first being “{value}” in row {row:,}.",
            count=len(rows),
            value=shortened(column[int(rows[0])].as_py()),
            row=int(rows[0]) + 1,
        ),
    )
