"""From paths, folders and archives to a flat list of files."""

import gzip
import os
import re
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import chardet

from engine.base import limits
from engine.base.disk import DiskFullError, needing_room
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, Progress, message
from engine.corpus.reading.guards import check_bytes, check_expansion, check_files, check_zip
from engine.corpus.reading.types import Source

LITTER = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX(/|$)|(thumbs\.db|desktop\.ini|icon\r)$)", re.I)
ARCHIVES = (".zip", ".gz")
NAME_ENCODINGS = ("utf-8", "gb18030", "big5", "cp932", "cp949", "cp850", "cp866")
UTF8_NAME_FLAG = 0x800
UNPACK_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError)


def sources_from_paths(paths: Iterable[str | Path]) -> list[Source]:
    """The files at `paths`, in the order given; a folder's files follow in order of name."""
    sources: list[Source] = []
    given = [Path(path) for path in paths]
    # Files of different folders keep those folders in their names: pos/1.txt, neg/1.txt.
    parents = [Path(os.path.normpath(path.absolute())).parent.parts for path in given]
    shared = shared_depth(parents)
    for path, parent in zip(given, parents, strict=True):
        if not path.exists():
            raise TopicscopeError("There is no file or folder “{path}”.", path=_clean(str(path)))
        name = PurePosixPath(*parent[shared:], Path(os.path.normpath(path.absolute())).name)
        if path.is_dir():
            sources += _folder(path, name)
        else:
            sources.append(Source(_clean(str(name)), path))
    return sources


def shared_depth(paths: list[tuple[str, ...]]) -> int:
    """How many leading folders all the paths have in common."""
    levels = list(zip(*paths, strict=False))
    return next((depth for depth, names in enumerate(levels) if len(set(names)) > 1), len(levels))


def _folder(folder: Path, name: PurePosixPath) -> list[Source]:
    found = []
    for parent, subfolders, files in os.walk(folder):
        subfolders[:] = [subfolder for subfolder in subfolders if not LITTER.search(subfolder)]
        for path in (Path(parent, file) for file in files if not LITTER.search(file)):
            if path.is_file():
                found.append(Source(_clean(f"{name}/{path.relative_to(folder).as_posix()}"), path))
        check_files(len(found))
    if not found:
        raise TopicscopeError("The folder “{name}” has no files in it.", name=_clean(str(name)))
    return sorted(found, key=lambda source: _natural_order(source.name))


def _clean(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\\", "/").encode(errors="replace").decode())


def _natural_order(name: str) -> list[str]:
    """As file managers sort: 2.txt before 10.txt."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name.lower()).split("/")


@dataclass
class Unpacker:
    """Replaces archives by their files. These get numbered paths, never ones the archive names."""

    scratch: Path
    progress: Progress
    failures: dict[Source, Message] = field(default_factory=dict)
    size: int = 0
    count: int = 0

    def flatten(self, sources: Iterable[Source], depth: int = 0) -> Iterator[Source]:
        for source in sources:
            if source.suffix not in ARCHIVES or source in self.failures:
                yield source
            elif depth >= limits.MAX_ARCHIVE_DEPTH:
                self.failures[source] = message(
                    "“{name}” lies inside too many other archives. Unpack it first.",
                    name=source.name,
                )
                yield source
            else:
                yield from self._opened(source, depth)

    def _opened(self, source: Source, depth: int) -> Iterator[Source]:
        try:
            inside = self._unzip(source) if source.suffix == ".zip" else [self._gunzip(source)]
        except UNPACK_ERRORS:
            self._fail(source)
            inside = [source]
        yield from self.flatten(inside, depth + 1)

    def _unzip(self, source: Source) -> list[Source]:
        with zipfile.ZipFile(source.path) as archive:
            self._spend(check_zip(source.name, archive, source.path.stat().st_size))
            members = [
                (name, member)
                for name, member in zip(_member_names(archive), archive.infolist(), strict=True)
                if not name.endswith("/") and not LITTER.search(name)
            ]
            check_files(self.count + len(members))
            members.sort(key=lambda pair: _natural_order(pair[0]))
            files: list[Source] = []
            for name, member in members:
                done = len(files) / len(members)
                self.progress(message("Unpacking {name}", name=source.name), 0.1 * done)
                files.append(self._new(f"{source.name[: -len('.zip')]}/{name}"))
                try:
                    with archive.open(member) as packed, _filling(files[-1]) as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                except DiskFullError, MemoryError:
                    raise
                except Exception:  # each method of compression has an error of its own
                    self._fail(files[-1])
        if not files:
            self.failures[source] = message("“{name}” has no files in it.", name=source.name)
        return files or [source]

    def _gunzip(self, source: Source) -> Source:
        file = self._new(source.name[: -len(".gz")])
        with gzip.open(source.path) as packed, _filling(file) as unpacked:
            while block := packed.read(2**24):
                unpacked.write(block)
                check_expansion(source.name, source.path.stat().st_size, unpacked.tell())
                self._spend(len(block))
        return file

    def _new(self, name: str) -> Source:
        self.count += 1
        return Source(name, self.scratch / str(self.count))

    def _spend(self, size: int) -> None:
        self.size += size
        check_bytes(self.size)

    def _fail(self, source: Source) -> None:
        self.failures[source] = message(
            "“{name}” cannot be unpacked: it is damaged or has a password. "
            "Unpack it yourself and add the files.",
            name=source.name,
        )


@contextmanager
def _filling(file: Source) -> Iterator[BinaryIO]:
    with needing_room(), file.path.open("wb") as stream:
        yield stream


def _member_names(archive: zipfile.ZipFile) -> list[str]:
    """Windows writes names in its own code page, which `zipfile` takes for cp437."""
    raw = {
        member: member.orig_filename.encode("cp437")
        for member in archive.infolist()
        if not member.flag_bits & UTF8_NAME_FLAG
    }
    names = b"\n".join(raw.values())
    found = chardet.detect(
        names, max_bytes=len(names) or 1, include_encodings=NAME_ENCODINGS, no_match_encoding=None
    )
    encoding = found["encoding"] or "cp437"
    return [
        _clean(raw[member].decode(encoding) if member in raw else member.filename)
        for member in archive.infolist()
    ]
