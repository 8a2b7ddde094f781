"""What goes into reading, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TextIO

import pyarrow as pa

from engine.base.errors import TopicscopeError
from engine.base.messages import Message
from engine.corpus.reading.encodings import check_encoding, detect_encoding


@dataclass(frozen=True)
class Source:
    name: str  # as the user knows it: "folder/a.txt"
    path: Path

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections. None means "as found"."""

    encoding: str | None = None
    separator: str | None = None  # one character, or "" for a single column
    header_row: int | None = None  # from 1; 0 means that there is no header
    sheet: str | None = None
    one_per_line: bool | None = None  # for text files

    def __post_init__(self) -> None:
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.separator and (len(self.separator) > 1 or self.separator in '"\r\n\0'):
            raise TopicscopeError("The separator must be one character, such as a comma or a tab.")
        if self.header_row is not None and self.header_row < 0:
            raise TopicscopeError("The header row is counted from 1. Give 0 if there is none.")


@dataclass(frozen=True)
class FileNote:
    """How one file was read. What does not apply to its format is None."""

    name: str
    format: str
    rows: int
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None  # the first of those that were read
    sheets: tuple[str, ...] = ()  # all that there are to choose from
    one_per_line: bool | None = None
    notices: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Reading:
    """One row per input row, record or file, in input order. Cells are text; blanks are null."""

    table: pa.Table
    files: tuple[FileNote, ...] = ()
    # Rows that could not be read keep their place. The key is str(row), counted from 0.
    problems: dict[str, Message] = field(default_factory=dict)

    def __post_init__(self) -> None:
        names = self.table.column_names
        all_text = all(kind == pa.large_string() for kind in self.table.schema.types)
        in_range = all(row.isdecimal() and int(row) < len(self.table) for row in self.problems)
        if not (all_text and in_range and len(set(names)) == len(names)):
            raise TopicscopeError("The saved table is damaged. Read the original files again.")


@dataclass(frozen=True)
class Part:
    """What a format makes of one file."""

    table: pa.Table
    note: FileNote
    problems: dict[int, Message] = field(default_factory=dict)
    is_document: bool = False  # the whole file is one row


@dataclass(frozen=True)
class Request:
    """What a format is given."""

    source: Source
    options: ReadOptions
    alone: bool  # no other file is being read
    scratch: Path  # a folder for temporary files
    report: Callable[[float], None]  # how much of this file is done, from 0 to 1

    @property
    def name(self) -> str:
        return self.source.name

    @cached_property
    def encoding(self) -> str:
        return self.options.encoding or detect_encoding(self.name, self.source.path.read_bytes())

    def open_text(self) -> TextIO:
        """The file as text, with every kind of line end as "\\n" and no byte-order mark."""
        stream = self.source.path.open(encoding=self.encoding)
        try:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
        except UnicodeError:
            stream.close()
            raise
        return stream

    def text(self, size: int = -1) -> str:
        with self.open_text() as stream:
            return stream.read(size).replace("\0", "")
