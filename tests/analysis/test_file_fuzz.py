"""A .topics or settings file with one thing wrong: a clear message, or else everything works."""

import io
import json
import random
import zipfile
from contextlib import suppress

import msgspec
import numpy as np
import pytest

from engine.analysis.plan import Choices
from engine.analysis.storage import topics_file
from engine.base.errors import TopicscopeError
from engine.cli import main
from engine.corpus.columns import Columns, RowFilter
from engine.corpus.corrections import Correction
from engine.corpus.recipe import Recipe
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.train import sample_further
from tests.analysis.kept.make import FOLDER
from tests.analysis.making import npy, rewritten
from tests.analysis.planted import as_csv, planted_rows
from tests.analysis.views import look_at_everything
from tests.corpus.reading_helpers import with_spoilt_member
from tests.fuzzing import EFFORT

VALUES = {
    bool: [True, False],
    int: [0, -1, 1, 3, 10**6, 2**31, 10**30],
    float: [0.0, -1.0, 1e300, 1e-300, float("nan"), float("inf")],
    str: ["", "x", "(", "{a.b}", "\0", "\ud800", "../x", "text", "plsa", "medlda", "number"],
    list: [[]],
    dict: [{}],
}


def places(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield from places(value[key], (*path, key))


def spoilt_json(content, chance):
    """And what was done to it."""
    whole = [json.loads(content)]
    (*way, last), old = chance.choice(list(places(whole))[1:])
    options = VALUES.get(type(old), [value for kind in VALUES.values() for value in kind])
    if isinstance(old, list) and old:
        options = [[], old[:-1], old + old[:1], old[::-1], [old[0]] * len(old)]
    if isinstance(old, dict) and old:
        first, *others = old
        options = [{}, {key: old[key] for key in others}, {**old, "99": old[first]}]
    holder = whole
    for key in way:
        holder = holder[key]
    holder[last] = chance.choice([*options, None])
    return json.dumps(whole[0]).encode(), f"{[*way[1:], last]} = {holder[last]!a:.60}"


def spoilt_array(content, chance):
    array = np.load(io.BytesIO(content))

    def poked(value):
        copy = array.copy()
        copy.flat[chance.randrange(array.size)] = np.array(value).astype(array.dtype)
        return copy

    changes = {
        "shorter": lambda: array[:-1],
        "narrower": lambda: array[..., :-1],
        "empty": lambda: array[:0],
        "deeper": lambda: array[..., None],
        "flatter": lambda: array[0],
        "zero": lambda: np.zeros_like(array),
        "reversed": lambda: array[::-1],
        "by columns": lambda: np.asfortranarray(array),
        **{kind: lambda k=kind: array.astype(k) for kind in ("f2", "f8", "u8", "i1", ">i4")},
        **{f"one {value}": lambda v=value: poked(v) for value in (-1, 2**30, np.nan)},
    }
    name = chance.choice(list(changes))
    with np.errstate(all="ignore"):
        return npy(changes[name]() if array.size else array), name


def spoilt_file(content, chance):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        ending = chance.choice([".json", ".npy"])
        members = [one for one in archive.infolist() if one.filename.endswith(ending)]
        (target,) = chance.choices(  # a tiny member has little to spoil
            [one.filename for one in members], [min(one.file_size, 500) for one in members]
        )
        spoil = spoilt_json if ending == ".json" else spoilt_array
        member, change = spoil(archive.read(target), chance)
    stream = rewritten(content, lambda name, old: member if name == target else old)
    return stream, f"{target}: {change}"


def use(packed):
    analysis = packed.analysis
    with suppress(TopicscopeError):
        sample_further(analysis.model, analysis.dataset, analysis.choices.training, 1, Run())
    look_at_everything(analysis, packed.evaluation)


@pytest.mark.parametrize("model", ["lda", "plsa", "medlda"])
def test_a_spoilt_topics_file(model):
    content, refused = (FOLDER / f"format-1-{model}.topics").read_bytes(), 0
    for seed in range(15 * EFFORT):
        stream, change = spoilt_file(content, random.Random(f"{model} {seed}"))
        print(seed, change)
        try:
            use(topics_file.read(stream)[change.startswith("1/")])
        except TopicscopeError:
            refused += 1
    assert 0 < refused < 15 * EFFORT


def test_a_spoilt_settings_file(tmp_path):
    table, settings = tmp_path / "rows.csv", tmp_path / "settings.json"
    table.write_bytes(as_csv(planted_rows()[::40]))
    choices = Choices(
        columns=Columns(
            ("text",), label="kind", date="date", filters=(RowFilter("team", ("Old",)),)
        ),
        words=Recipe(stop_words=("goat",), dictionary=("ship sail",), boilerplate=("barn barn",)),
        training=Settings(n_topics=3, iterations=3, chains=1, seed_words=(("ship",),)),
        rows=tuple(range(25)),
        corrections=(Correction(0, ("sea",), 0),),
    )
    command = ["fit", str(table), "--settings", str(settings), "--out", str(tmp_path / "x.topics")]
    statuses = set()
    for seed in range(30 * EFFORT):
        content, change = spoilt_json(msgspec.json.encode(choices), random.Random(seed))
        print(seed, change)
        settings.write_bytes(content)
        statuses.add(main(command))
    assert statuses == {0, 2}


@pytest.mark.parametrize("method", ["DEFLATED", "BZIP2", "LZMA", "ZSTANDARD"])
def test_spoilt_compression_of_any_kind(method):
    files = {"format.json": '{"format": 1, "version": "0.1.0"}'}
    content = with_spoilt_member(files, "format.json", getattr(zipfile, f"ZIP_{method}"))
    with pytest.raises(TopicscopeError, match="damaged"):
        topics_file.read(io.BytesIO(content))
