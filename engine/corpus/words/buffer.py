"""Many texts as one array of UTF-8 bytes, on which NumPy and the scanner work at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.base.arrays import Flags, Ints
from engine.corpus.values.cells import Column, as_text, flags

Bytes = NDArray[np.uint8]

BATCH_BYTES = 8_000_000
BLANK = 1  # overwrites what must not be read; a control character, so it parts words
NEWLINE = ord("\n")
# Follows every text. No word, line or paragraph runs past it, and looking ahead stays in bounds.
_ENDING = "\n\0\n\n"


@dataclass(frozen=True)
class Buffer:
    texts: pa.Array
    data: Bytes
    starts: Ints  # (texts + 1,) where each text begins in `data`, and then the end of `data`

    @classmethod
    def of(cls, texts: pa.Array) -> Buffer:
        ending, nothing = pa.array([_ENDING, ""], pa.large_string())
        ended = pc.binary_join_element_wise(texts, ending, nothing)
        starts = np.frombuffer(ended.buffers()[1], np.int64, len(texts) + 1)
        return cls(texts, np.frombuffer(ended.buffers()[2], np.uint8, starts[-1]), starts)

    @property
    def ends(self) -> Ints:
        return self.starts[1:] - len(_ENDING)

    def text_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, "right") - 1

    def passage_ends(self, starts: Ints) -> Ints:
        """A passage ends where the next begins, or with its text."""
        return np.minimum(np.append(starts[1:], len(self.data)), self.ends[self.text_at(starts)])

    def characters(self, positions: Ints, texts: Ints | int) -> Ints:
        """Byte positions as Python indexes into the texts that they lie in."""
        continuing = np.flatnonzero(self.data.view(np.int8) < -64)
        origins = self.starts[texts]
        extra = np.searchsorted(continuing, positions) - np.searchsorted(continuing, origins)
        return positions - origins - extra


def batches(texts: pa.Array) -> Iterator[tuple[int, pa.Array]]:
    """Runs of texts small enough to work on, each with the number of its first text."""
    batch = np.cumsum(byte_lengths(texts) + len(_ENDING)) // BATCH_BYTES
    edges = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(texts)]
    for first, last in pairwise(edges):
        yield first, texts[first:last]


def openings(texts: pa.Array, n_bytes: int, longest: int) -> pa.Array:
    """The beginnings of evenly spread texts, about `n_bytes` in all."""
    step = max(1, int(np.minimum(byte_lengths(texts), longest).sum()) // n_bytes)
    return pc.utf8_slice_codeunits(texts.take(np.arange(0, len(texts), step)), 0, longest)


def byte_lengths(texts: pa.Array) -> Ints:
    return pc.binary_length(texts).to_numpy()


def strings(data: Bytes, starts: Ints, ends: Ints) -> pa.Array:
    """The text of each span. Spans are in order and do not overlap."""
    edges = np.append(np.column_stack([starts, ends]), len(data)).astype(np.int64, copy=False)
    spans_and_gaps = pa.LargeStringArray.from_buffers(
        len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(data)
    )
    return spans_and_gaps.take(np.arange(0, len(edges) - 1, 2))


def as_strings(texts: object) -> pa.Array:
    """A list or column of texts as one Arrow array, with missing ones empty."""
    if not isinstance(texts, Column):
        texts = pa.array(texts, pa.large_string(), from_pandas=True)
    return as_text(texts).fill_null("")


def among(words: pa.Array, listed: pa.Array | list[str]) -> Flags:
    return flags(pc.is_in(words, as_strings(listed)))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """Every position in the spans, one span after another."""
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


def numbered(values: pa.Array) -> tuple[Ints, Ints]:
    """A number for each value, in order of appearance, and where each number first appears."""
    encoded = values.dictionary_encode()
    numbers = encoded.indices.to_numpy()
    first = np.empty(len(encoded.dictionary), np.int32)
    first[numbers[::-1]] = np.arange(len(numbers) - 1, -1, -1, dtype=np.int32)
    return numbers, first
