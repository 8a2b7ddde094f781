"""Whatever the input, the parsers give a result or a TopicscopeError, and nothing else."""

import csv
import io
import json
import random
from contextlib import suppress

import pytest

from engine.base.errors import TopicscopeError
from engine.corpus.columns import check_columns, propose_columns
from engine.corpus.labels import parse_labels
from engine.corpus.values import column_kind, parse_dates, parse_numbers, parse_split
from tests.corpus.reading_helpers import TEXTS, column, pdf, read_files, workbook, zipped
from tests.fuzzing import EFFORT

ROUNDS = 15 * EFFORT
PIECES = [
    *',;\t|\n\n\r""\' \\{}[]:-./%0139²٣é年月\0\x1c\ufeff',
    *["2024", "13", "March", "N/A", "text", "sep=", "TY  - ", "null", "e99", "test", "```"],
]
SEEDS = {
    "a.csv": 'id,text,label\n1,"late, again",a\n2,slow app,b\n3,rude staff,a\n',
    "a.txt": "\n".join(TEXTS),
    "a.ris": "TY  - JOUR\nTI  - One\nAB  - Some words\nPY  - 2020\nER  - \n",
    "a.json": json.dumps({"data": [{"text": "a b", "u": {"n": [1, {"x": []}]}}, {"u": 1}]}),
    "a.jsonl": '{"text": "a b", "tags": ["x"]}\n{"text": null}\n["c"]\n',
    "a.xls": "<table><tr><td>text<tr><td>a b",
    "a.xlsx": workbook(S=[["text"], ["a b"]]),
    "a.zip": zipped({"x/a.txt": "a b", "y/b.csv": "text\nc d"}),
    "a.pdf": pdf("a b"),
}


def noise(rng, most):
    return "".join(rng.choices(PIECES, k=rng.randint(0, most)))


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(tmp_path, name):
    rng, seed = random.Random(name), SEEDS[name]
    for _ in range(ROUNDS):
        content = bytearray(seed.encode() if isinstance(seed, str) else seed)
        for _ in range(rng.randint(1, 4)):
            start, piece = rng.randrange(len(content) + 1), noise(rng, 3).encode()
            content[start : start + rng.choice([0, len(piece), len(piece), 40])] = piece
        options = rng.choice([{}, {}, {"header_row": rng.randint(0, 3)}, {"separator": ","}])
        with suppress(TopicscopeError):
            rows = read_files(tmp_path, {name: bytes(content)}, **options).table
            check_columns(rows, propose_columns(rows))


def test_any_cells():
    rng = random.Random(0)
    for _ in range(4 * ROUNDS):
        cells = column(
            *rng.choices([None, *(noise(rng, 5) for _ in range(4))], k=rng.randint(0, 9))
        )
        for parse in (parse_dates, parse_numbers, parse_split, parse_labels, column_kind):
            with suppress(TopicscopeError):
                parse(cells)
        with suppress(TopicscopeError):
            parse_labels(cells, rng.choice(["classes", "multilabel", "number"]))


def test_well_formed_csv_comes_back_cell_for_cell(tmp_path):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        texts = ["".join(rng.choices(",;\t|\n\"' \\ab", k=8)) + "z" for _ in range(5)]
        saved = io.StringIO()
        writer = csv.writer(saved, delimiter=rng.choice(",;\t|"))
        writer.writerows([("id", "text"), *enumerate(texts)])
        assert read_files(tmp_path, {"a.csv": saved.getvalue()}).table["text"].to_pylist() == texts
