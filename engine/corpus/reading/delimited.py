"""CSV and TSV, parsed strictly by DuckDB so that no row is lost or merged unseen."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
lazy import duckdb

from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, message
from engine.corpus.reading.guards import check_shape
from engine.corpus.reading.layout import cut_table, find_layout
from engine.corpus.reading.ragged import mend_ragged
from engine.corpus.reading.separators import DECLARED, HEAD, find_separator, split_rows
from engine.corpus.reading.tables import TEXT, listed_rows
from engine.corpus.reading.types import FileNote, Part, Request
from engine.corpus.values import Column

# Control characters that are taken out of the text, so that they can serve as marks.
END = "\x1c"  # our own last line, which an unclosed quotation mark would swallow
EMPTY_LINE = "\x1d"  # DuckDB skips empty lines, which would shift the header's row number
NEVER = "\x1f"
UNWANTED = ("\0", "\x1a", END, EMPTY_LINE, NEVER)
OUTER_FENCE = re.compile(r"\A```\w*(?=\n)|\n```\s*\Z")  # around a table copied from a chat
BLOCK = 2**23


class _BrokenQuotesError(Exception):
    pass


def read_delimited(request: Request) -> Part:
    head = request.text(HEAD)
    separator = request.options.separator
    if separator is None:
        separator = find_separator(head)
    grid, notices = _grid(request, head, separator or NEVER)
    layout = find_layout(grid, request.options.header_row)
    grid, ragged = mend_ragged(grid, layout, separator)
    if layout.header_row:
        grid = [_unpadded(column, layout.header_row - 1) for column in grid]
    table, grid_rows, skipped = cut_table(grid, layout)
    note = FileNote(
        request.name,
        "csv",
        len(table),
        encoding=request.encoding,
        separator=separator,
        header_row=layout.header_row,
        notices=skipped + notices + ragged.notices(grid_rows),
    )
    return Part(table, note)


def _grid(request: Request, head: str, separator: str) -> tuple[list[Column], tuple[Message, ...]]:
    """Every cell, header included. An empty cell is "", and one that a row lacks is null."""
    width = max(map(len, split_rows(head, separator)), default=1)
    try:
        return _parse(request, _blocks(request), separator, width), ()
    except _BrokenQuotesError:
        text, lines = _requoted("".join(_blocks(request)), separator)
    try:
        grid = _parse(request, [text], separator, width)
    except _BrokenQuotesError:
        raise TopicscopeError(
            "“{name}” cannot be split into rows: its quotation marks do not pair up, or a cell "
            "is over {limit} MB. Check the separator, or save it again from a spreadsheet.",
            name=request.name,
            limit=limits.MAX_CELL_BYTES // 1024**2,
        ) from None
    notice = message(
        "Quotation marks that do not enclose a cell were kept as text, in lines {lines}.",
        lines=listed_rows(lines),
    )
    return grid, (notice,) if lines else ()


def _blocks(request: Request) -> Iterator[str]:
    size = request.source.path.stat().st_size
    with request.open_text() as stream:
        first, fenced = True, False
        while block := stream.read(HEAD if first else BLOCK) + stream.readline():
            for character in UNWANTED:
                block = block.replace(character, "")
            fenced = fenced or (first and block.startswith("```"))
            block = OUTER_FENCE.sub("", block) if fenced else block
            if first:
                block = DECLARED.sub("\n", block, 1) if DECLARED.match(block) else block
                block, first = re.sub(r"(?m)^\n", EMPTY_LINE + "\n", block), False
            yield block
            request.report(0.4 * stream.buffer.tell() / size)
    yield "\n"


def _parse(request: Request, blocks: Iterable[str], separator: str, width: int) -> list[Column]:
    path = request.scratch / "table.csv"  # never the user's name: DuckDB expands patterns
    with path.open("w", encoding="utf-8", newline="") as copy:
        copy.writelines(blocks)
        copy.write(END + "\n")
    while True:
        try:
            table = _query(request, path, separator, width)
            break
        except duckdb.Error as error:
            if "\nExpected Number of Columns" not in str(error):
                raise _BrokenQuotesError from None
            # Doubling must not leap over the limit, and refuse a table that is within it.
            width = max(width + 1, min(2 * width, limits.MAX_COLUMNS))
    if not len(table) or table[0][-1].as_py() != END:
        raise _BrokenQuotesError
    return [_unmarked(column[:-1]) for column in table.columns]


def _query(request: Request, path: Path, separator: str, width: int) -> pa.Table:
    check_shape(0, width)
    size = path.stat().st_size
    longest = min(max(size, 2**16), limits.MAX_CELL_BYTES)
    config = {"autoinstall_known_extensions": "false", "arrow_large_buffer_size": "true"}
    with duckdb.connect(config={**config, "threads": 1}) as connection:
        stream = connection.sql(
            """FROM read_csv(?, delim=?, columns=?, nullstr=?, max_line_size=?, buffer_size=?,
            auto_detect=false, header=false, quote='"', escape='"', new_line='\\n',
            strict_mode=true, null_padding=true, parallel=false, hive_partitioning=false)""",
            params=[
                str(path),
                separator,
                {f"c{i}": "VARCHAR" for i in range(width)},
                "\x1a",
                longest,
                2 * longest,
            ],
        ).to_arrow_reader(20_000)
        batches, rows, done = [], 0, 0
        for batch in _as_duckdb_errors(stream):
            batches.append(batch)
            rows, done = rows + len(batch), done + batch.nbytes
            check_shape(rows - limits.MAX_ROWS // 1000, width)  # titles and the like are no rows
            request.report(0.4 + 0.55 * min(done / size, 1))
        return pa.Table.from_batches(batches, stream.schema)


def _as_duckdb_errors(stream: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    """Past the first batch, Arrow passes DuckDB's errors on as its own."""
    try:
        yield from stream
    except (OSError, pa.ArrowInvalid) as error:
        raise duckdb.Error(str(error)) from None


def _unpadded(column: Column, header: int) -> Column:
    """Spaces around a column's name show that its cells are padded too: `id, text`."""
    name = column[header].as_py() or ""
    return column if name == name.strip(" ") else pc.utf8_trim(column, " ")


def _unmarked(column: pa.ChunkedArray) -> pa.ChunkedArray:
    marked = HEAD + 1  # the most rows that the first block can hold
    top = column[:marked]
    if pc.any(pc.match_substring(top, EMPTY_LINE)).as_py():
        top = pc.replace_substring(top, EMPTY_LINE, "")
    return pa.chunked_array([*top.chunks, *column[marked:].chunks], TEXT)


def _requoted(text: str, separator: str) -> tuple[str, list[int]]:
    """The text with proper quoting, and the lines where a cell merely began with a quote."""
    mark = re.escape(separator)
    end = rf" *(?=[{mark}\n])"
    cell = re.compile(
        rf'(?<![^{mark}\n]) *(?:(?P<proper>"(?:[^"]++|"")*+"){end}'
        rf'|"(?P<backslashed>(?:[^"\\]++|\\.)*+)"{end}'
        rf'|"(?P<nested>[^"\n]*+(?:(?<=\W)"\w[^"\n]*+"[^"\n]*+)++)"{end}'
        rf'|(?P<stray>"[^{mark}\n]*))'
    )
    lines: list[int] = []
    counted = 0

    def requote(found: re.Match[str]) -> str:
        nonlocal counted
        if found["stray"]:
            lines.append((lines[-1] if lines else 0) + text.count("\n", counted, found.start()))
            counted = found.start()
        inside = found["stray"] or found["nested"] or (found["backslashed"] or "")
        return found["proper"] or '"' + inside.replace('\\"', '"').replace('"', '""') + '"'

    return cell.sub(requote, text), sorted(set(lines))
