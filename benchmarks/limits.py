"""Each limit on input and settings at its real size, under a cap on memory and time."""

import argparse
import io
import json
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from benchmarks.common import print_table
from benchmarks.stress.process import run_topicscope
from engine.base import limits
from engine.base.files import PROJECT
from engine.cli import BAD_INPUT

Writer = Callable[[Path], object]

REFUSAL_SECONDS, WORK_SECONDS, GIGABYTES = 30, 300, 4
SAMPLE = PROJECT / "sample_data" / "try_an_upload.csv"
WORDS = ["".join(letters) + "x" for letters in product(ascii_lowercase, repeat=4)]


def sentence(number: int) -> str:
    return f"{WORDS[number % 997]} {WORDS[1000 + number % 1009]} {WORDS[3000 + number % 13]}"


def lines(make: Callable[[], Iterable[str]]) -> Writer:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in make())

    return write


def rows(count: int) -> Writer:
    return lines(lambda: ("id,text", *(f"{n},{sentence(n)}" for n in range(count))))


def columns(count: int) -> Writer:
    names, cells = "".join(f",c{n}" for n in range(count - 1)), ",1" * (count - 1)
    return lines(lambda: (f"text{names}", *(sentence(n % 5) + f" {n}{cells}" for n in range(50))))


def long_cell(size: int) -> Writer:
    def text() -> str:
        return "".join(f"{sentence(n)}. " for n in range(size // 18))[:size]

    return lines(lambda: ("id,text", f"1,{text()}", f"2,{sentence(0)}"))


def classes(count: int) -> Writer:
    documents = (f"{sentence(n % count)} {sentence(n)},{WORDS[n % count]}" for n in range(9000))
    return lines(lambda: ("text,label", *documents))


def hollow(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(limits.MAX_INPUT_BYTES + 1)


def far_corner(path: Path) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "far")


def repeated_cell(path: Path) -> None:
    cells = pa.DictionaryArray.from_arrays([0] * 5000, ["a" * 2**20])
    pq.write_table(pa.table({"text": cells}), path, store_schema=False, compression="zstd")


def files(count: int) -> Writer:
    def write(path: Path) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for number in range(count):
                archive.writestr(f"{number}.txt", sentence(number))

    return write


def nested(depth: int) -> Writer:
    def write(path: Path) -> None:
        name, content = "a.csv", SAMPLE.read_bytes()
        for _level in range(depth):
            with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
                archive.writestr(name, content)
            name, content = "a.zip", stream.getvalue()
        path.write_bytes(content)

    return write


def swelling(member: str) -> Writer:
    def write(path: Path) -> None:
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(member, "w") as stream,
        ):
            stream.writelines([b" " * 2**20] * 500)

    return write


def stop_words(count: int) -> Writer:
    return lines(lambda: [json.dumps({"words": {"stop_words": WORDS[:count]}})])


@dataclass(frozen=True)
class Trial:
    title: str
    name: str
    write: Writer | None
    refusal: str | None = None  # part of the message; None if the input must be taken
    command: str = "inspect {}"


FIT = "fit {} --out x.topics --iterations 2"
LABELLED, LISTED = f"{FIT} --label label", "inspect sample.csv --settings {}"


def trials() -> Iterator[Trial]:
    for title, name, make, limit, command in (
        ("rows", "a.csv", rows, limits.MAX_ROWS, "inspect {}"),
        ("columns", "a.csv", columns, limits.MAX_COLUMNS, "inspect {}"),
        ("classes", "a.csv", classes, limits.MAX_CLASSES, LABELLED),
        ("stop words", "a.json", stop_words, limits.MAX_LIST_ENTRIES, LISTED),
    ):
        yield Trial(f"{limit:,} {title}", name, make(limit), None, command)
        yield Trial(f"{limit + 1:,} {title}", name, make(limit + 1), f"{limit:,}", command)
    for option, limit in (
        ("topics", limits.MAX_TOPICS),
        ("chains", limits.MAX_CHAINS),
        ("threads", limits.MAX_THREADS),
        ("iterations", limits.MAX_ITERATIONS),
    ):
        for value, refusal in ((limit, None), (limit + 1, f"{limit:,}")):
            command = f"{FIT} --chains 1 --topics 5 --{option} {value}"
            yield Trial(f"{value:,} {option}", "sample.csv", None, refusal, command)
    depth, cell = limits.MAX_ARCHIVE_DEPTH, limits.MAX_CELL_BYTES
    many_keys = lines(lambda: (json.dumps({f"k{n % 19_000}": sentence(n)}) for n in range(30_000)))
    for count, refusal in ((limits.MAX_FILES // 10, None), (limits.MAX_FILES + 1, "files")):
        yield Trial(f"{count:,} files", "a.zip", files(count), refusal)  # a million take minutes
    yield Trial("A cell just under 64 MB", "a.csv", long_cell(cell - 100))
    yield Trial("A cell of 128 MB", "a.csv", long_cell(2 * cell), "64 MB")
    yield Trial(f"Zips {depth} deep", "a.zip", nested(depth))
    yield Trial(f"Zips {depth + 1} deep", "a.zip", nested(depth + 1), "archives")
    yield Trial("457,000 different words", "a.txt", lines(_every_word))
    yield Trial("A file over 4 GB", "a.csv", hollow, "4 GB")
    yield Trial("A sheet with a cell in its last corner", "a.xlsx", far_corner, "cells")
    yield Trial("JSON with 570 million cells, nearly all empty", "a.jsonl", many_keys, "cells")
    yield Trial("JSON nested 100,000 deep", "a.json", lines(lambda: ["[" * 10**5]), "a.json")
    yield Trial("Parquet that swells to 5 GB", "a.parquet", repeated_cell, "4 GB")
    yield Trial("A zip that swells 1,000 times", "a.zip", swelling("a.txt"), "a.zip")
    yield Trial("A Word file that does", "a.docx", swelling("word/document.xml"), "a.docx")
    yield Trial("A workbook that does", "a.xlsx", swelling("xl/workbook.xml"), "a.xlsx")
    export = "export {} --out tables"
    yield Trial("A .topics file that does", "a.topics", swelling("format.json"), "unpack", export)


def _every_word() -> Iterator[str]:
    for step in range(1, 12, 2):  # in several documents each, or they would be dropped as rare
        mixed = [WORDS[n * step * 7 % len(WORDS)] for n in range(len(WORDS))]
        yield from (" ".join(mixed[first : first + 40]) for first in range(0, len(mixed), 40))


def attempt(trial: Trial, failures: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "sample.csv").write_bytes(SAMPLE.read_bytes())
        if trial.write:
            trial.write(folder / trial.name)
        seconds = REFUSAL_SECONDS if trial.refusal else WORK_SECONDS
        ended = run_topicscope(trial.command.format(trial.name).split(), folder, seconds, GIGABYTES)
    message = ended.said.strip().rpartition("\n")[2]
    refused = ended.status == BAD_INPUT and (trial.refusal or "") in message
    as_wanted = refused if trial.refusal else not ended.status
    if not as_wanted:
        failures.append(f"{trial.title}: status {ended.status}, {message}")
    outcome = ("Refused" if trial.refusal else "Taken") if as_wanted else "FAILED"
    return [trial.title, outcome, f"{ended.seconds:.1f} s", f"{ended.gigabytes:.1f} GB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="words from the titles of the trials to run")
    wanted, failures = parser.parse_args().only or [""], list[str]()
    chosen = (trial for trial in trials() if any(word in trial.title for word in wanted))
    print_table(["Input", "Outcome", "Time", "Memory"], (attempt(one, failures) for one in chosen))
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
