"""Parquet."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.corpus.reading.guards import check_bytes, check_shape, damaged_if_it_fails
from engine.corpus.reading.tables import (
    LIST_SEPARATOR,
    TEXT,
    cell_text,
    concatenated,
    named_table,
    text_column,
)
from engine.corpus.reading.types import FileNote, Part, Request
from engine.corpus.values.cells import blanked, flags


def read_parquet(request: Request) -> Part:
    tables, rows, size = [], 0, 0
    for batch, total in _batches(request):
        tables.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        check_bytes(size)
        request.report(rows / max(total, 1))
    table = concatenated(tables)
    return Part(table, FileNote(request.name, "parquet", len(table)))


def check_parquet(source: Path | BinaryIO) -> None:
    """A long cell may be stored once for a million rows, so cells are measured before copying."""
    metadata = pq.read_metadata(source)
    groups = range(metadata.num_row_groups)
    rows = max(metadata.num_rows, sum(metadata.row_group(group).num_rows for group in groups))
    check_shape(rows, metadata.num_columns)
    check_bytes(sum(metadata.row_group(group).total_byte_size for group in groups))
    texts = [
        one.path
        for one in metadata.schema
        if one.physical_type == "BYTE_ARRAY" and one.path == one.name  # not nested
    ]
    size = 0
    with pq.ParquetFile(source, read_dictionary=texts) as file:
        for group in groups:
            for column in file.read_row_group(group, texts).columns:
                for cells in column.chunks if pa.types.is_dictionary(column.type) else ():
                    lengths = pc.binary_length(cells.dictionary).take(cells.indices)
                    size += pc.sum(lengths, min_count=0).as_py()
            check_bytes(size)


def _batches(request: Request) -> Iterator[tuple[pa.Table, int]]:
    with damaged_if_it_fails(request.name), pq.ParquetFile(request.source.path) as file:
        metadata = file.metadata
        check_parquet(request.source.path)
        for batch in file.iter_batches(batch_size=8192):
            table = pa.table(batch)
            table.validate(full=True)
            while any(pa.types.is_struct(kind) for kind in table.schema.types):
                table = table.flatten()
            columns = [_as_text(column.combine_chunks()) for column in table.columns]
            yield named_table(table.column_names, columns), metadata.num_rows


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        column = blanked(column, flags(pc.is_nan(column)))
    try:
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
            return pc.binary_join(column.cast(pa.large_list(TEXT)), pa.scalar(LIST_SEPARATOR, TEXT))
        text = column.cast(TEXT)
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        return text_column([cell_text(value) for value in column.to_pylist()])
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$| 00:00:00$", "")
    return text
