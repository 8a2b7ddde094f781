import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine.base.files import PROJECT
from engine.cli import main
from tests.analysis.making import SMALL_CSV

QUICK = ["--topics", "8", "--iterations", "40"]
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 8


def topicscope(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    """The upload sample, with an empty text, a repeat, a formula and a clashing column name."""
    table = pd.read_csv(SMALL_CSV).assign(status="open", change="-1.5")
    table.loc[2, "text"] = ""
    table.loc[4, ["text", "category"]] = table.loc[3, ["text", "category"]]
    table.loc[5, "title"] = "=1+1 数学"
    table.loc[6, "category"] = None
    path = tmp_path_factory.mktemp("input") / "messy.csv"
    table.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def saved(messy):
    out = messy.with_name("model.topics")
    assert topicscope("fit", messy, "--label", "Category", *QUICK, "--out", out) == 0
    return out


def test_inspect_accounts_for_every_row(messy, capsys):
    assert topicscope("inspect", messy, "--json") == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["rows"], facts["excluded"], facts["repeats"]) == (400, 1, 1)
    assert facts["documents"] == facts["passages"] - 1
    assert facts["exclusions"] == [{"reason": "no text", "rows": [3]}]
    assert (facts["language"], facts["text_columns"]) == ("en", ["text"])
    assert len(facts["top_words"]) == 30
    assert "species" in facts["top_words"]


@pytest.mark.parametrize("model", ["lda", "plsa", "medlda"])
def test_fit_prints_one_json_object(model, tmp_path, capsys):
    out = tmp_path / "out.topics"
    assert topicscope("fit", SMALL_CSV, "--model", model, *QUICK, "--out", out, "--json") == 0
    facts = json.loads(capsys.readouterr().out)
    shares = [topic["share"] for topic in facts["topics"]]
    assert [topic["number"] for topic in facts["topics"]] == list(range(1, 9))
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=1e-4)
    assert model != "medlda" or facts["scores"]["accuracy"] > 0.8


def test_export_keeps_rows_in_place_and_text_as_text(saved, tmp_path):
    assert topicscope("export", saved, "--out", tmp_path / "tables") == 0
    path = tmp_path / "tables" / "documents.csv"
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    table, topics = pd.read_csv(path), [f"topic_{number}" for number in range(1, 9)]
    assert list(table) == [
        *("row", "title", "text", "status", "main_topic", *topics, "predicted", "margin"),
        *("category", "url", "status_original", "change"),
    ]
    assert table["row"].tolist() == list(range(1, 401))
    assert table["url"].tolist() == pd.read_csv(SMALL_CSV)["url"].tolist()
    assert table.loc[2, "status"] == "no text"
    assert table.loc[2, ["main_topic", "topic_1", "predicted"]].isna().all()
    assert np.allclose(table.drop(index=2)[topics].sum(axis=1), 1, atol=1e-7)
    assert table.loc[3, topics].equals(table.loc[4, topics].rename(3))
    assert table.loc[6, "predicted"] in set(table["category"].dropna())
    assert (table.loc[5, "title"], table.loc[5, "change"]) == ("'=1+1 数学", -1.5)


def test_predict_says_when_no_word_is_known(saved, tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text(
        "id,body\n1,A theorem about prime numbers in algebra\n2,qwxz zzkt\n"
        "3,The capital city lies on a river in the north\n"
    )
    assert topicscope("predict", saved, new, "--out", out) == 0
    table = pd.read_csv(out, keep_default_na=False)
    assert table["status"].tolist() == ["ok", "no known words", "ok"]
    assert table["predicted"].tolist() == ["Mathematics", "", "Geography"]
    assert table.loc[1, "topic_1"] == ""


def test_test_labels_are_never_trained_on(tmp_path, capsys):
    table = pd.read_csv(SMALL_CSV).assign(part=["train", "train", "train", "test"] * 100)
    topics = []
    for labels in (table["category"], table["category"].where(table["part"] == "train", "Arts")):
        table.assign(category=labels).to_csv(path := tmp_path / "split.csv", index=False)
        options = ["--label", "category", "--split", "part", "--out", tmp_path / "x.topics"]
        assert topicscope("fit", path, *options, *QUICK, "--json") == 0
        topics.append(json.loads(capsys.readouterr().out)["topics"])
    assert topics[0] == topics[1]


def test_list_gives_a_link(saved, capsys):
    assert topicscope("list") == 0
    listed = capsys.readouterr().out
    assert "model  (MedLDA · 8 topics)" in listed
    assert "/topics?analysis=" in listed


def test_a_settings_file_is_applied_and_checked(tmp_path, capsys):
    settings = tmp_path / "settings.json"
    settings.write_text(json.dumps({"words": {"stop_words": ["Species"]}}), encoding="utf-8-sig")
    assert topicscope("inspect", SMALL_CSV, "--settings", settings, "--json") == 0
    assert "species" not in json.loads(capsys.readouterr().out)["top_words"]
    for wrong, cause in [
        ('{"words": {"stopwords": []}}', "“stopwords” that does not exist"),
        ('{"training": {"chains": "two"}}', "training.chains"),
        ("{", "not valid JSON"),
    ]:
        settings.write_text(wrong)
        assert topicscope("inspect", SMALL_CSV, "--settings", settings) == 2
        assert cause in capsys.readouterr().err


ONE_LABEL = "text,kind\n" + "".join(f"red apple green pear tree {w},fruit\n" for w in "abcdefgh")


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("empty.csv", b"", [], "empty"),
        ("photo.csv", PICTURE, [], "picture"),
        ("numbers.csv", b"a,b\n1,2\n3,4\n5,6\n", [], "No column holds text"),
        ("note.txt", b"A single short note about apples.", [], "one"),
        ("same.csv", ONE_LABEL.encode(), ["--label", "kind"], "only one value"),
        ("same.csv", ONE_LABEL.encode(), ["--text", "nothing"], "no column “nothing”"),
        ("same.csv", ONE_LABEL.encode(), ["--topics", "1"], "between 2 and"),
        ("missing.csv", None, [], "missing.csv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_ends_with_one_message(name, content, options, cause, tmp_path, capsys):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert topicscope("fit", tmp_path / name, *options, "--out", tmp_path / "x.topics") == 2
    printed = capsys.readouterr()
    assert cause in printed.err.splitlines()[-1]
    assert printed.out == ""
    assert {path.name for path in tmp_path.iterdir()} <= {name}


def test_an_input_is_never_overwritten(saved, messy, capsys):
    before = messy.read_bytes()
    assert topicscope("predict", saved, messy, "--out", messy) == 2
    assert "also an input" in capsys.readouterr().err
    assert messy.read_bytes() == before


def test_a_reader_that_stops_early_gets_no_complaint():
    command = [sys.executable, PROJECT / "topicscope.py", "inspect", SMALL_CSV]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        complaints = process.stderr.read()
    assert b"pipe" not in complaints.lower()
    assert process.returncode == 141
