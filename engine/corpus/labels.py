"""Labels: one class per row, several per row, or a number."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from engine.base.arrays import Flags, Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.limits import MAX_CLASSES
from engine.base.messages import Message, message
from engine.corpus.values import Categories, Column, parse_categories, parse_numbers
from engine.corpus.values.cells import (
    distinct,
    matches,
    shortened,
    tidy,
    unread_notes,
)
from engine.corpus.values.kinds import MOST
from engine.corpus.values.numbers import decimal_mark_notes

LabelKind = Literal["classes", "multilabel", "number"]
Name = str | int | bool

RARE = 5  # rows: too few to appear in every fold
NUMBER_NAMES = ("value",)
STRONG_SEPARATORS = r"[;；|]"
WEAK_SEPARATORS = r"[,，、]"  # these also stand inside names: "Arts, crafts"


@dataclass(frozen=True, eq=False)
class Labels:
    """`values` is rows × names: 1 or 0 for each class, or one number. Unlabelled rows are NaN."""

    kind: LabelKind
    names: tuple[Name, ...]
    values: Floats
    notes: tuple[Message, ...] = ()

    def __post_init__(self) -> None:
        shaped = self.values.ndim == 2 and self.values.shape[1] == len(self.names) > 0
        if not shaped or self.values.dtype.kind != "f" or np.isinf(self.values).any():
            raise TopicscopeError("The labels are damaged: their values do not fit their names.")

    @cached_property
    def labelled(self) -> Flags:
        return ~np.isnan(self.values[:, 0])

    def take(self, rows: Ints | Flags) -> Labels:
        return replace(self, values=self.values[rows])

    def without(self, rows: Ints | Flags) -> Labels:
        """The same rows, with the labels of `rows` blanked."""
        values = self.values.copy()
        values[rows] = np.nan
        return replace(self, values=values)


def parse_labels(column: Column, kind: LabelKind | None = None) -> Labels:
    """The labels in a column of text cells; their kind is inferred unless it is given."""
    categories = parse_categories(column)
    _check_varied(categories.names if kind != "multilabel" else categories.names * 2)
    kind = kind or _infer_kind(column, categories)
    if kind == "number":
        numbers = parse_numbers(column)
        notes = unread_notes(column, np.isnan(numbers)) + decimal_mark_notes(column)
        return _numbers(numbers, notes)
    notes = _blank_notes(column, categories.codes)
    if kind == "classes":
        return _classes(categories.codes, categories.names, _merge_notes(categories) + notes)
    cell_of_row, cells = distinct(column)
    cell_of_part, parts = _split(cells, _separator(cells) or STRONG_SEPARATORS)
    members = _memberships(cell_of_part, parts.codes, len(cells) + 1, len(parts.names))
    members[~members.any(axis=1)] = np.nan  # the extra last line serves the blank rows
    return _several(members[cell_of_row], parts.names, _merge_notes(parts) + notes)


def as_labels(values: Any, kind: LabelKind | None = None) -> Labels:
    """Labels from Python: classes kept as given, floats, collections of classes, or a 0/1 matrix.

    None and NaN are unlabelled.
    """
    if isinstance(values, Labels):
        return values
    if sparse.issparse(values):
        values = values.toarray()
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TopicscopeError("Labels must be a list with one entry for each document.")
    if getattr(values, "ndim", 1) == 2:
        values = np.asarray(values)
        if values.shape[1] > 1:
            return _from_matrix(values)
        values = values[:, 0]
    items = values.to_pylist() if isinstance(values, Column) else list(values)
    items = [_python_value(item) for item in items]
    given = [item for item in items if item is not None]
    if kind == "multilabel" or any(isinstance(item, list) for item in given):
        return _from_lists([[item] if isinstance(item, Name) else item for item in items])
    if kind == "number" or (kind is None and any(isinstance(item, float) for item in given)):
        if not all(isinstance(item, int | float) and np.isfinite(item) for item in given):
            raise TopicscopeError("Labels that are numbers must all be finite numbers.")
        return _numbers(np.array(items, float), ())
    names, codes = _encode(items)
    return _classes(codes, names, ())


def _infer_kind(column: Column, categories: Categories) -> LabelKind:
    numbers = parse_numbers(column)[categories.codes >= 0]
    cells = distinct(column)[1]
    if np.isfinite(numbers).mean() < MOST:
        return "multilabel" if _separator(cells) else "classes"
    levels = np.unique(numbers[np.isfinite(numbers)])
    # Stars, grades and class numbers are few and whole, or count up from 0 or 1 without gaps.
    counts_up = levels[0] in (0, 1) and levels[-1] - levels[0] < len(levels) <= 50
    are_codes = (levels % 1 == 0).all() and (len(levels) <= 10 or counts_up)
    repeated = len(numbers) >= 2 * len(levels)
    return "classes" if len(levels) <= 2 or (are_codes and repeated) else "number"


def _separator(cells: pa.Array) -> str | None:
    """What parts several labels in a cell, if the parts turn up again in other cells."""
    for separator, needed in ((STRONG_SEPARATORS, 0.3), (WEAK_SEPARATORS, 0.7)):
        joined = matches(cells, separator)
        if not joined.any():
            continue
        cell_of_part, parts = _split(cells, separator)
        combination = parse_categories(cells).codes[cell_of_part]
        pairs = np.unique(np.stack([parts.codes, combination])[:, parts.codes >= 0], axis=1)
        recurs = np.bincount(pairs[0], minlength=len(parts.names)) > 1
        in_lists = parts.codes[joined[cell_of_part] & (parts.codes >= 0)]
        if len(in_lists) and recurs[in_lists].mean() >= needed:
            return separator
    return None


def _split(cells: pa.Array, separator: str) -> tuple[Ints, Categories]:
    """The parts of all cells, and the cell that each came from. ['a', 'b'] is a list too."""
    bare = pc.replace_substring_regex(cells, r"^\s*\[(.*)\]\s*$", r"\1")
    lists = pc.split_pattern_regex(bare, separator)
    parts = pc.replace_substring_regex(lists.flatten(), r"""^\s*['"](.*)['"]\s*$""", r"\1")
    parts = pc.utf8_trim_whitespace(parts)
    return pc.list_parent_indices(lists).to_numpy(), parse_categories(parts)


def _memberships(rows: Ints, codes: Ints, n_rows: int, n_classes: int) -> Floats:
    if n_classes > MAX_CLASSES:
        raise TopicscopeError(
            "The label has {count:,} different values, and at most {limit:,} can be learned. "
            "Choose a column with fewer, or group the rare ones.",
            count=n_classes,
            limit=MAX_CLASSES,
        )
    members = np.zeros((n_rows, n_classes), np.float32)
    members[rows[codes >= 0], codes[codes >= 0]] = 1
    return members


def _check_varied(values: tuple[object, ...]) -> None:
    if not values:
        raise TopicscopeError("The label is blank in every row. Choose another label column.")
    if len(values) == 1:
        raise TopicscopeError(
            "The label has only one value, “{value}”, so there is nothing to tell apart. "
            "Choose a column with at least two values.",
            value=shortened(values[0]),
        )


def _classes(codes: Ints, names: tuple[Name, ...], notes: tuple[Message, ...]) -> Labels:
    _check_varied(names)
    sizes = np.bincount(codes[codes >= 0])
    if 2 * (sizes == 1).sum() > sizes.sum():
        raise TopicscopeError(
            "The label has {count:,} different values in {rows:,} rows, so most rows have a "
            "value of their own, like an ID. Choose a column whose values repeat.",
            count=len(names),
            rows=int(sizes.sum()),
        )
    values = _memberships(np.arange(len(codes)), codes, len(codes), len(names))
    values[codes < 0] = np.nan
    return Labels("classes", names, values, notes + _rare_notes(names, sizes))


def _several(values: Floats, names: tuple[Name, ...], notes: tuple[Message, ...]) -> Labels:
    sizes = (values == 1).sum(axis=0)
    if not names or np.isin(sizes, (0, (~np.isnan(values[:, 0])).sum())).all():
        raise TopicscopeError(
            "Every row has the same labels, so there is nothing to tell apart. "
            "Choose another label column."
        )
    return Labels("multilabel", names, values, notes + _rare_notes(names, sizes))


def _numbers(numbers: Floats, notes: tuple[Message, ...]) -> Labels:
    levels = np.unique(numbers[np.isfinite(numbers)])
    if not len(levels):
        raise TopicscopeError("The label holds no numbers. Treat it as classes, or choose another.")
    _check_varied(tuple(f"{level:g}" for level in levels[:2]))
    return Labels("number", NUMBER_NAMES, numbers[:, None], notes)


def _python_value(item: Any) -> Any:
    if isinstance(item, np.generic):
        item = item.item()
    if isinstance(item, list | tuple | set | frozenset | np.ndarray):
        return [_python_value(part) for part in item]
    is_missing = type(item).__name__ == "NAType" or (isinstance(item, float) and np.isnan(item))
    return None if is_missing else item


def _encode(items: list[Any]) -> tuple[tuple[Name, ...], Ints]:
    items = [_class_name(item) for item in items]
    names = sorted(set(items) - {None}, key=lambda name: (isinstance(name, str), name))
    code = {name: number for number, name in enumerate(names)}
    return tuple(names), np.array([code.get(item, -1) for item in items], np.int64)


def _class_name(item: Any) -> Any:
    if item is None or isinstance(item, Name):
        return item
    return int(item) if isinstance(item, float) and item.is_integer() else str(item)


def _from_lists(items: list[Any]) -> Labels:
    lists = [item if isinstance(item, list) else [item] for item in items]
    lengths = [len(item) for item in lists]
    flat = [part for item in lists for part in item]
    if len(set(lengths)) == 1 and lengths[0] > 1 and all(part in (0, 1) for part in flat):
        return _from_matrix(np.array(lists))
    names, codes = _encode(flat)
    values = _memberships(np.repeat(np.arange(len(lists)), lengths), codes, len(lists), len(names))
    values[np.array([item is None for item in items], bool)] = np.nan
    return _several(values, names, ())


def _from_matrix(matrix: np.ndarray) -> Labels:
    if matrix.dtype.kind not in "biuf" or not (np.isin(matrix, (0, 1)) | np.isnan(matrix)).all():
        raise TopicscopeError("A matrix of labels may hold only 0 and 1, one column per label.")
    values = matrix.astype(np.float32)
    values[np.isnan(values).any(axis=1)] = np.nan
    return _several(values, tuple(range(values.shape[1])), ())


def _quoted(names: Iterable[object]) -> str:
    shown = [f"“{shortened(name)}”" for name in names]
    return ", ".join(shown if len(shown) <= 8 else [*shown[:8], "…"])


def _merge_notes(categories: Categories) -> tuple[Message, ...]:
    return tuple(
        message("Counted as “{name}”: {spellings}.", name=name, spellings=_quoted(spellings))
        for name, spellings in categories.merged.items()
    )


def _blank_notes(column: Column, codes: Ints) -> tuple[Message, ...]:
    marks = tidy(column.filter(codes < 0)).unique().drop_null().to_pylist()
    return (message("Counted as unlabelled: {marks}.", marks=_quoted(marks)),) if marks else ()


def _rare_notes(names: tuple[Name, ...], sizes: Ints) -> tuple[Message, ...]:
    rare = [name for name, size in zip(names, sizes, strict=True) if size < RARE]
    if not rare:
        return ()
    return (
        message(
            "Classes with fewer than {rows} rows are hard to learn and to score: {names}.",
            rows=RARE,
            names=_quoted(rare),
        ),
    )
