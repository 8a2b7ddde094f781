"""Corpora, fits and other results by digest: written once to disk, the recent ones in memory."""

import hashlib
import threading
import zipfile
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from engine import __version__
from engine.analysis.storage.packing import bytes_held, pack, unpack
from engine.base import limits
from engine.base.disk import writing_in
from engine.base.files import written_whole

ALWAYS_KEPT = 6  # the parts of the analysis in use, however large it is
MOST_KEPT = 500


def digest(*parts: object) -> str:
    """A name for whatever this version computes from these data and settings."""
    return hashlib.sha256(msgspec.json.encode([__version__, *parts], order="sorted")).hexdigest()


class Memory:
    """The most recently used values, within a budget of bytes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def keep[T](self, key: Hashable, value: T) -> T:
        size = bytes_held(value)
        with self._lock:
            self._entries[key] = (value, size)
            held = sum(size for _value, size in self._entries.values())
            while len(self._entries) > MOST_KEPT or (
                held > limits.MAX_CACHE_BYTES and len(self._entries) > ALWAYS_KEPT
            ):
                held -= self._entries.popitem(last=False)[1][1]
        return value

    def remembered[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        return (self.get(key) or self.keep(key, (compute(),)))[0]  # in a tuple, it may be None

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._entries.pop(key, None)


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.memory = Memory()

    def path(self, key: str) -> Path:
        return self.folder / key

    def has(self, key: str) -> bool:
        return self.path(key).exists()

    @contextmanager
    def writing(self, key: str) -> Iterator[BinaryIO]:
        with writing_in(self.folder.parent), written_whole(self.path(key)) as stream:
            yield stream

    def put[T](self, key: str, value: T, omit: tuple[str, ...] = ()) -> T:
        if not self.has(key):
            with self.writing(key) as stream, zipfile.ZipFile(stream, "w") as archive:
                pack(archive, "value", value, omit)
        return self.memory.keep(key, value)

    def get[T](
        self, key: str, kind: type[T], given: Mapping[str, object] | None = None
    ) -> T | None:
        value: T | None = self.memory.get(key)
        if value is None:
            with suppress(FileNotFoundError), zipfile.ZipFile(self.path(key)) as archive:
                value = self.memory.keep(key, unpack(archive, "value", kind, given))
        return value

    def size(self, key: str) -> int:
        with suppress(FileNotFoundError):
            return self.path(key).stat().st_size
        return 0

    def remove(self, key: str) -> None:
        self.memory.drop(key)
        self.path(key).unlink(missing_ok=True)
