"""Reads each file by its format. One that cannot be read keeps its row, and the rest go on."""

from collections.abc import Sequence

from engine.base.disk import DiskFullError, scratch_folder
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, Progress, message, no_progress
from engine.corpus.reading.formats import read_file
from engine.corpus.reading.guards import TooLarge, check_bytes, check_files, check_shape
from engine.corpus.reading.sources import LITTER, Unpacker
from engine.corpus.reading.stacking import stack
from engine.corpus.reading.tables import text_table
from engine.corpus.reading.types import FileNote, Part, Reading, ReadOptions, Request, Source

AS_FOUND = ReadOptions()
UNREADABLE = "unreadable"


def read(
    sources: Sequence[Source], options: ReadOptions = AS_FOUND, progress: Progress = no_progress
) -> Reading:
    """All the sources as one table. It is an error only if none of them can be read."""
    if not sources:
        raise TopicscopeError("There is nothing to read. Add at least one file.")
    wanted = [source for source in sources if not LITTER.search(source.name)] or sources
    with scratch_folder() as folder:
        unpacker = Unpacker(folder, progress)
        files = list(unpacker.flatten(wanted))
        check_files(len(files))
        parts = _read_all(files, options, unpacker)
    if all(part.note.format == UNREADABLE for part in parts):
        first = parts[0].problems[0]
        if len(parts) == 1:
            raise TopicscopeError(first.template, **first.values)
        raise TopicscopeError(
            "None of the {count:,} files could be read. {first}", count=len(parts), first=first
        )
    return stack(parts)


def _read_all(files: list[Source], options: ReadOptions, unpacker: Unpacker) -> list[Part]:
    sizes = [file.path.stat().st_size if file.path.is_file() else 0 for file in files]
    total, start = sum(sizes), 0.1 if unpacker.count else 0
    check_bytes(total)
    parts, done, rows, text_size = [], 0, 0, 0
    for file, size in zip(files, sizes, strict=True):

        def report(share: float, file: Source = file, done: int = done, size: int = size) -> None:
            overall = (done + min(share, 1) * size) / (total or 1)
            stage = message("Reading {name}", name=file.name)
            unpacker.progress(stage, start + (1 - start) * overall)

        report(0)
        request = Request(file, options, len(files) == 1, unpacker.scratch, report)
        parts.append(_read_one(request, unpacker.failures.get(file)))
        done, rows = done + size, rows + len(parts[-1].table)
        text_size += parts[-1].table.get_total_buffer_size()
        check_shape(rows, 1)
        check_bytes(text_size // 2)  # allows for the table's own bookkeeping
    report(1)
    return parts


def _read_one(request: Request, failure: Message | None) -> Part:
    try:
        if failure is None:
            return read_file(request)
    except TooLarge, DiskFullError:
        raise
    except TopicscopeError as error:
        failure = error.message
    note = FileNote(request.name, UNREADABLE, 1, notices=(failure,))
    return Part(text_table([None]), note, {0: failure}, is_document=True)
