"""Refusals of input that is damaged, or past the limits: made before the memory is spent."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from engine.base import limits
from engine.base.errors import TopicscopeError


class TooLarge(TopicscopeError):  # noqa: N818 - reads better at the `raise`
    """Ends the whole reading, where any other fault costs only the file that has it."""


def check_bytes(size: int) -> None:
    if size > limits.MAX_INPUT_BYTES:
        raise TooLarge(
            "The input is larger than {limit:g} GB, the most that can be read. Use a part of it.",
            limit=limits.MAX_INPUT_BYTES / limits.GB,
        )


def check_files(count: int) -> None:
    if count > limits.MAX_FILES:
        raise TooLarge(
            "There are more than {limit:,} files, the most that can be read. Use fewer.",
            limit=limits.MAX_FILES,
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > limits.MAX_ROWS:
        raise TooLarge(
            "The input has more than {limit:,} rows, the most that can be read. Use a part of it.",
            limit=limits.MAX_ROWS,
        )
    if columns > limits.MAX_COLUMNS or rows * columns > limits.MAX_CELLS:
        raise TooLarge(
            "The table spans more than {columns:,} columns or {cells:,} cells, the most that can "
            "be read. Delete the columns you do not need, and any stray cell far from the table.",
            columns=limits.MAX_COLUMNS,
            cells=limits.MAX_CELLS,
        )


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(limits.HARMLESS_UNPACKED_BYTES, limits.MAX_EXPANSION * packed):
        raise TooLarge(
            "“{name}” expands to over {limit} times its size, which real documents never do. "
            "If you trust it, unpack it or save it as CSV, and add the result.",
            name=name,
            limit=limits.MAX_EXPANSION,
        )
    check_bytes(unpacked)


def check_zip(name: str, archive: zipfile.ZipFile, packed: int) -> int:
    """The unpacked size, if it is reasonable. `zipfile` never yields more than is declared."""
    unpacked = sum(member.file_size for member in archive.infolist())
    check_expansion(name, packed, unpacked)
    return unpacked


@contextmanager
def damaged_if_it_fails(name: str) -> Iterator[None]:
    """For calls into a format's library, which may raise anything at all on a damaged file."""
    try:
        yield
    except TopicscopeError, MemoryError:
        raise
    except BaseException as error:
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":  # Rust's
            raise
        raise TopicscopeError(
            "“{name}” cannot be opened: it is damaged, has a password, or is not what its name "
            "says. Save or download it again, without a password.",
            name=name,
        ) from error
