"""Text files, which may be one document, one document per line, references or a table."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.base.messages import message
from engine.corpus.column_names import is_column_name
from engine.corpus.reading.delimited import read_delimited
from engine.corpus.reading.documents import document_part
from engine.corpus.reading.guards import check_shape
from engine.corpus.reading.json_records import read_json
from engine.corpus.reading.references import read_references, reference_style, with_field_names
from engine.corpus.reading.separators import (
    DECLARED,
    HEAD,
    SEPARATORS,
    find_separator,
    names_columns,
    split_rows,
)
from engine.corpus.reading.tables import concatenated, text_table
from engine.corpus.reading.types import FileNote, Part, Request

FEWEST_LINES = 5
TITLE_LINES = 30  # the most that may stand above a header
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_text(request: Request) -> Part:
    head, options = request.text(HEAD), request.options
    if options.one_per_line is None:
        if style := reference_style(head):
            return read_references(request, style)
        if request.alone and JSON_START.match(head):
            return read_json(request)
        if options.separator or (options.separator is None and _is_table(head, request.alone)):
            return with_field_names(read_delimited(request))
        return _read(request, "text", request.alone and _is_list(head))
    return _read(request, "text", options.one_per_line)


def read_markdown(request: Request) -> Part:
    return _read(request, "markdown", bool(request.options.one_per_line))


def _read(request: Request, format_name: str, one_per_line: bool) -> Part:
    note = FileNote(request.name, format_name, 1, request.encoding, one_per_line=one_per_line)
    if not one_per_line:
        return document_part(request, request.text(), note)
    tables, rows, size = [], 0, request.source.path.stat().st_size
    with request.open_text() as stream:
        while block := stream.read(2**23) + stream.readline():
            lines = map(str.strip, block.replace("\0", "").replace("\x1a", "").split("\n"))
            tables.append(text_table(list(filter(None, lines))))
            rows += len(tables[-1])
            check_shape(rows, 1)
            request.report(stream.buffer.tell() / size)
    table, header_row = concatenated(tables), request.options.header_row
    if header_row is None:
        header_row = int(rows > 1 and is_column_name(table[0][0].as_py()))
    notice = message("Each line was read as one document.")
    note = replace(note, rows=max(rows - header_row, 0), header_row=header_row, notices=(notice,))
    return Part(table.slice(header_row), note)


def _is_table(head: str, alone: bool) -> bool:
    """A header says so; in a file on its own, so does a tab in the middle of each line."""
    if not alone and not _may_have_header(head):
        return False  # spares each of a folder's many texts the search for a separator
    separator = find_separator(head)
    rows = split_rows(head, separator) if separator else []
    if len(rows) < 2:
        return False
    full = sum(sum(map(bool, row)) > 1 for row in rows) / len(rows)
    if any(names_columns(row) or row[:2] == ["PT", "AU"] for row in rows[:5]):
        return full > 0.6
    even = len(rows) >= FEWEST_LINES and len(set(map(len, rows))) == 1
    return alone and full > 0.9 and (separator == "\t" or (even and len(rows[0]) > 2))


def _may_have_header(head: str) -> bool:
    lines = head.strip().split("\n", TITLE_LINES)[:-1]
    cells = (cell.strip(' "') for line in lines for cell in re.split(f"[{SEPARATORS}]", line))
    return bool(DECLARED.match(head)) or any(c == "PT" or is_column_name(c) for c in cells)


def _is_list(head: str) -> bool:
    """Whether the lines stand alone: not paragraphs set apart, nor prose wrapped at a margin."""
    lines = [line.strip() for line in head.strip().split("\n")]
    filled = [line for line in lines if line]
    gaps = sum(bool(line) and not following for line, following in pairwise(lines))
    if len(filled) < FEWEST_LINES or gaps > max(1, 0.05 * len(filled)):
        return False
    lengths = np.array([len(line) for line in filled])
    margin = np.percentile(lengths, 90)
    unfinished = np.array([not re.search(r"[.!?。！？…”\"')]$", line) for line in filled])
    wrapped = margin <= 130 and ((lengths > 0.85 * margin) & unfinished).mean() > 0.5
    runs_on = wrapped and np.mean([bool(re.search(r"\. |。.", line)) for line in filled]) > 0.15
    return not runs_on
