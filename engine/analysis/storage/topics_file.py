"""The .topics file: one analysis with its subtopics, packed for sending. It names no owner."""

import io
import json
import struct
import zipfile
import zlib
from dataclasses import dataclass
from typing import BinaryIO

import msgspec
import pyarrow as pa

from engine import __version__
from engine.analysis.analysis import Analysis
from engine.analysis.edits import Edits
from engine.analysis.plan import Choices, Plan, Result, to_json
from engine.analysis.storage.packing import pack, unpack
from engine.analysis.storage.register import Record
from engine.analysis.storage.shelf import digest
from engine.analysis.storage.soundness import is_sound
from engine.analysis.storage.store import Store, file_digest, result_of
from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.corpus.dataset import Dataset
from engine.corpus.reading import Reading, excerpt
from engine.corpus.reading.parquet import check_parquet
from engine.fitting.evaluation import Evaluation
from engine.models.result import TopicModel

FORMAT = 1
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
MOST_EXPANSION = 200  # times the file's size; a real one expands two- to twentyfold

# What the zip, JSON, NumPy and Parquet readers, and our own checks, raise on spoilt bytes.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, struct.error, msgspec.MsgspecError, pa.ArrowException,
    ValueError, TypeError, LookupError, EOFError, OSError, RuntimeError, ArithmeticError,
    MemoryError, SyntaxError,
)  # fmt: skip


@dataclass(frozen=True)
class Entry:
    title: str
    choices: Choices
    edits: Edits
    evaluated: bool
    parent: int | None  # an earlier entry
    inside: int | None


@dataclass(frozen=True)
class Packed:
    entry: Entry
    analysis: Analysis
    evaluation: Evaluation | None


def write(store: Store, record: Record, stream: BinaryIO) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", json.dumps({"format": FORMAT, "version": __version__}))
        pack(archive, "table", store.analysis(record).dataset.reading)
        entries: list[Entry] = []

        def add(record: Record, parent: int | None) -> None:
            number, analysis, result = len(entries), store.analysis(record), result_of(record)
            evaluation = store.shelf.get(result.evaluation, Evaluation)
            pack(archive, f"{number}/dataset", analysis.dataset, omit=("reading",))
            pack(archive, f"{number}/model", analysis.model)
            if evaluation:
                pack(archive, f"{number}/evaluation", evaluation)
            inside = None if parent is None else result.plan.inside
            chosen, edits = analysis.choices, analysis.edits
            entries.append(Entry(record.title, chosen, edits, bool(evaluation), parent, inside))
            for child in reversed(store.children(record)):
                if child.result:
                    add(child, number)

        add(record, None)
        pack(archive, "analyses", entries)


def read(stream: BinaryIO) -> list[Packed]:
    """The analysis, followed by those that look inside it."""
    try:
        with zipfile.ZipFile(stream) as archive:
            if any(member.compress_type not in METHODS for member in archive.infolist()):
                raise ValueError("a member is neither stored nor deflated")
            size = sum(member.file_size for member in archive.infolist())
            allowed = min(limits.MAX_TOPICS_FILE_BYTES, MOST_EXPANSION * stream.seek(0, 2) + 10**8)
            found = json.loads(archive.read("format.json"))["format"] if size <= allowed else FORMAT
            if found <= FORMAT and size <= allowed:
                return _read_parts(archive)
    except _DAMAGE as error:
        raise TopicscopeError(
            "This is not a whole .topics file: it is damaged, cut off, or something else. "
            "Ask for it to be saved and sent again."
        ) from error
    if size > allowed:
        raise TopicscopeError(
            "This .topics file would unpack to {size:,.1f} GB, more than is reasonable for it.",
            size=size / limits.GB,
        )
    raise TopicscopeError("This .topics file comes from a newer Topicscope. Upgrade to open it.")


def _read_parts(archive: zipfile.ZipFile) -> list[Packed]:
    for name in archive.namelist():
        if name.endswith(".parquet"):
            check_parquet(io.BytesIO(archive.read(name)))
    found: list[Packed] = []
    for number, entry in enumerate(unpack(archive, "analyses", tuple[Entry, ...])):
        if entry.parent not in (range(number) if number else [None]):
            raise ValueError("an entry comes before its parent")
        if entry.parent is None:
            reading = unpack(archive, "table", Reading)
        else:
            reading = excerpt(
                found[entry.parent].analysis.dataset.reading, entry.choices.rows or ()
            )
        dataset = unpack(archive, f"{number}/dataset", Dataset, {"reading": reading})
        model = unpack(archive, f"{number}/model", TopicModel)
        scores = unpack(archive, f"{number}/evaluation", Evaluation) if entry.evaluated else None
        analysis = Analysis(entry.title, entry.choices, dataset, model, entry.edits)
        if not is_sound(analysis, scores):
            raise ValueError("the parts disagree")
        found.append(Packed(entry, analysis, scores))
    return [found[0], *found[1:]]  # an empty list is damage too


def take_in(store: Store, owner: str, stream: BinaryIO) -> Record:
    """Add a file's analysis to the store. Keys come from its bytes, so it can pose as no other."""
    file, records = file_digest(stream), list[Record]()
    for number, packed in enumerate(read(stream)):
        entry, analysis, table = packed.entry, packed.analysis, digest(file, number)
        plan = Plan(choices=entry.choices, table=table, inside=entry.inside)
        keys = {part: digest(table, part) for part in ("model", "evaluation")}
        result = Result(plan=plan, reading=table, dataset=plan.dataset_key, **keys)
        parent = None if entry.parent is None else records[entry.parent].id
        record = store.register.add(
            owner, entry.title, to_json(plan), to_json(entry.edits), parent=parent
        )
        store.keep_parts(record, result, analysis.dataset, analysis.model)
        if packed.evaluation:
            store.keep(record, result.evaluation, packed.evaluation)
        records.append(store.finish(record, result))
    return records[0]
