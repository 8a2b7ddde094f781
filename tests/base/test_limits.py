"""Just past each limit, there is a message that names it. Their owners test the other limits."""

import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.analysis.storage import topics_file
from engine.analysis.storage.register import Register
from engine.analysis.story import Pin, Story
from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.corpus.recipe import Recipe
from engine.corpus.words.cutoffs import widespread
from engine.fitting.settings import Settings
from tests.analysis.kept.make import FOLDER
from tests.analysis.making import rewritten
from tests.corpus.reading_helpers import TEXTS, read_files, zipped


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: Settings(n_topics=n), limits.MAX_TOPICS),
        (lambda n: Settings(chains=n), limits.MAX_CHAINS),
        (lambda n: Settings(iterations=n), limits.MAX_ITERATIONS),
        (lambda n: Settings(threads=n), limits.MAX_THREADS),
        (lambda n: Recipe(stop_words=("a",) * n), limits.MAX_LIST_ENTRIES),
        (lambda n: Recipe(dictionary=("a" * n,)), limits.MAX_TERM_CHARACTERS),
    ],
)
def test_a_setting_may_reach_its_limit_but_not_pass_it(make, limit):
    make(limit)
    with pytest.raises(TopicscopeError, match=f"{limit:,}"):
        make(limit + 1)


@pytest.mark.parametrize(
    ("limit", "value", "files", "said"),
    [
        ("MAX_COLUMNS", 2, {"a.csv": "text,b,c\none two,1,2\nthree four,3,4\n"}, "2 columns"),
        ("MAX_CELLS", 3, {"a.jsonl": '{"a": "x y", "b": 1}\n' * 2}, "3 cells"),
        ("MAX_FILES", 2, {"a.zip": zipped({f"{n}.txt": "a b" for n in range(3)})}, "2 files"),
        ("MAX_CELL_BYTES", 2**20, {"a.csv": f'id,text\n1,"{"a " * 2**21}"\n2,b c\n'}, "1 MB"),
    ],
    ids=["columns", "cells", "files", "cell"],
)
def test_input_past_a_limit(tmp_path, monkeypatch, limit, value, files, said):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TopicscopeError, match=said):
        read_files(tmp_path, files)


def test_a_table_that_widens_far_down_may_reach_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    table = "id,text\n" + "1,one two\n" * 11_000 + "2,three,four\n"
    assert len(read_files(tmp_path, {"a.csv": table}).table) == 11_001
    with pytest.raises(TopicscopeError, match="3 columns"):
        read_files(tmp_path, {"a.csv": table + "3,five,six,seven\n"})


def test_archives_nest_only_so_deep(tmp_path):
    archive = zipped({"a.txt": TEXTS[0]})
    for _level in range(limits.MAX_ARCHIVE_DEPTH - 1):
        archive = zipped({"a.zip": archive})
    assert read_files(tmp_path, {"a.zip": archive}).table["text"].to_pylist() == TEXTS[:1]
    with pytest.raises(TopicscopeError, match="too many other archives"):
        read_files(tmp_path, {"a.zip": zipped({"a.zip": archive})})


def test_a_small_parquet_file_cannot_swell_past_the_limit(tmp_path):
    cells = pa.DictionaryArray.from_arrays([0] * 5000, ["a" * 2**20])
    stream = io.BytesIO()
    pq.write_table(pa.table({"text": cells}), stream, store_schema=False, compression="zstd")
    small, kept = stream.getvalue(), (FOLDER / "format-1-lda.topics").read_bytes()
    with pytest.raises(TopicscopeError, match="4 GB"):
        read_files(tmp_path, {"a.parquet": small})
    with pytest.raises(TopicscopeError, match="damaged") as refusal:
        topics_file.read(rewritten(kept, lambda n, old: small if n.endswith(".parquet") else old))
    assert "4 GB" in str(refusal.value.__cause__)


def test_the_most_widespread_words_are_kept(monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOCABULARY", 2)
    assert widespread(pa.array([2, 9, 1, 5]).to_numpy(), 2).tolist() == [False, True, False, True]


def test_a_story_takes_only_so_many_pins():
    story = Story(pins=dict.fromkeys(range(limits.MAX_PINS), Pin("", "", "{}")))
    with pytest.raises(TopicscopeError, match="no room"):
        story.pinning(Pin("", "", "{}"))


def test_undo_goes_back_only_so_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNDO_STEPS", 2)
    register = Register(tmp_path)
    record = register.add("owner", "title", "{}", edits="")
    for _step in range(5):
        register.edit(record.id, lambda edits: edits + "x")
    for _step in range(5):
        register.undo(record.id)
    assert register.find(id=record.id)[0].edits == "xxx"
