"""Documents, reference exports, folders and zips; and what cannot or must not be read."""

import io
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import OxmlElement

from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.corpus.columns import propose_columns
from engine.corpus.reading import Reading, read, sources_from_paths
from engine.corpus.reading.documents import untypeset
from tests.corpus.reading_helpers import (
    TEXTS,
    pdf,
    read_files,
    table,
    with_spoilt_member,
    workbook,
    zipped,
)

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def texts(tmp_path, name, content, **options):
    return read_files(tmp_path, {name: content}, **options).table["text"].to_pylist()


def test_a_lone_list_is_one_document_per_line(tmp_path):
    lines = "\n".join(TEXTS)
    assert texts(tmp_path, "a.txt", lines) == TEXTS
    assert texts(tmp_path, "a.txt", "Comments\n" + lines) == TEXTS
    assert texts(tmp_path, "a.txt", lines, one_per_line=False) == [lines]
    assert texts(tmp_path, "a.txt", "one\n\ntwo", one_per_line=True) == ["one", "two"]
    both = read_files(tmp_path, {"a.txt": lines, "b.txt": lines})
    assert both.table["text"].to_pylist() == [lines, lines]


def test_paragraphs_and_wrapped_prose_are_one_document(tmp_path):
    prose = ". ".join(TEXTS * 4)
    for content in ("\n\n".join(TEXTS), textwrap.fill(prose, 72), "\t" + textwrap.fill(prose, 60)):
        assert texts(tmp_path, "a.txt", content) == [content.strip()]


def test_pdf_words_are_whole(tmp_path):
    (text,) = texts(tmp_path, "a.pdf", pdf("A long para-", "graph of text"))
    assert text.split() == ["A", "long", "paragraph", "of", "text"]
    assert untypeset("联 合 国 大 会， 通 过\r\nthe UN") == "联合国大会，通过\nthe UN"
    assert untypeset("标题\r\n" + "内容" * 15 + "真\r\n实") == "标题\n" + "内容" * 15 + "真实"


def test_word_tables_and_tracked_insertions_come_in_reading_order(tmp_path):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Before")
    grid = document.add_table(1, 3)
    grid.cell(0, 0).merge(grid.cell(0, 1)).text = "Merged"
    grid.cell(0, 2).text = "Cell"
    paragraph = document.add_paragraph("After")
    run, insertion = paragraph.add_run(" all").element, OxmlElement("w:ins")
    run.addprevious(insertion)
    insertion.append(run)
    document.save(saved)
    assert texts(tmp_path, "a.docx", saved.getvalue()) == ["Before\n\nMerged\n\nCell\n\nAfter all"]


def test_html_gives_its_prose(tmp_path):
    page = "<html><style>p{color:red}</style><script>var x</script><p>Caf&eacute; prices rose.</p>"
    assert texts(tmp_path, "a.html", page) == ["Café prices rose."]


REFERENCES = {
    "a.ris": "TY  - JOUR\nTI  - {0}\nAU  - Li, A\nAU  - Wu, B\nAB  - First half\nand rest\n"
    "PY  - 2020///\nER  - \n\n",
    "savedrecs.txt": "PT J\nAU Li, A\n   Wu, B\nTI {0}\nAB First half\n   and rest\n"
    "CR Smith J, 1999, NATURE\n   Jones K, 2001, CELL\nPY 2020\nER\n\n",
    "refworks.txt": "RT Journal Article\nSR 1\nA1 Li, A; Wu, B;\nT1 {0}\nYR 2020\n"
    "AB First half and rest\n\n",
    "endnote.txt": "%0 Journal Article\n%A Li, A\n%A Wu, B\n%T {0}\n%D 2020\n"
    "%X First half and rest\n\n",
    "pubmed.nbib": "PMID- 1\nDP  - 2020 Mar\nTI  - {0}\nAB  - First half\n      and rest\n"
    "AU  - Li, A\nAU  - Wu, B\n\n",
    "tabs.txt": "J\tLi, A; Wu, B\t{0}\tFirst half and rest\t2020\n",
}
PREAMBLES = {"savedrecs.txt": "FN Clarivate\nVR 1.0\n", "tabs.txt": "PT\tAU\tTI\tAB\tPY\n"}


@pytest.mark.parametrize("name", REFERENCES)
def test_reference_exports_give_one_row_per_record(tmp_path, name):
    content = PREAMBLES.get(name, "") + "".join(map(REFERENCES[name].format, ["One", "主题模型"]))
    found = read_files(tmp_path, {name: content}).table
    assert found.select(["title", "abstract", "authors", "year"]).to_pydict() == {
        "title": ["One", "主题模型"],
        "abstract": ["First half and rest"] * 2,
        "authors": ["Li, A; Wu, B"] * 2,
        "year": ["2020"] * 2,
    }
    assert propose_columns(found).text == ("abstract",)


def test_subfolders_become_a_label_and_litter_is_ignored(tmp_path):
    names = ["neg/2.txt", "neg/10.txt", "pos/1.txt", "pos/3.md"]
    files = dict(zip(names, TEXTS, strict=False))
    litter = dict.fromkeys([".DS_Store", "__MACOSX/neg/._2.txt", "pos/~$a.docx", "Thumbs.db"], "x")
    read_files(tmp_path / "reviews", files | litter)
    archive = zipped({f"top/{name}": text for name, text in reversed((files | litter).items())})
    for reading in (
        read(sources_from_paths([tmp_path / "reviews"])),
        read_files(tmp_path, {"a.zip": archive}),
    ):
        assert reading.table.to_pydict() == {
            "text": TEXTS[:4],
            "file": names,
            "folder": ["neg", "neg", "pos", "pos"],
        }
        proposed = propose_columns(reading.table)
        assert (proposed.title, proposed.label) == ("file", "folder")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("names", [["体育/1.txt", "财经/2.txt"], ["报告.txt", "通知.txt"]])
def test_chinese_names_in_a_zip_without_the_unicode_flag(tmp_path, encoding, names):
    stand_ins = {letter * len(n.encode(encoding)): n for letter, n in zip("QZ", names, strict=True)}
    archive = zipped(dict.fromkeys(stand_ins, "some text"))
    for stand_in, name in stand_ins.items():
        archive = archive.replace(stand_in.encode(), name.encode(encoding))
    assert read_files(tmp_path, {"a.zip": archive}).table["file"].to_pylist() == names


@pytest.mark.parametrize("method", ["DEFLATED", "BZIP2", "LZMA", "ZSTANDARD"])
def test_a_spoilt_member_of_a_zip_costs_only_itself(tmp_path, method):
    files = {"1.txt": TEXTS[0], "2.txt": TEXTS[1]}
    archive = with_spoilt_member(files, "1.txt", getattr(zipfile, f"ZIP_{method}"))
    reading = read_files(tmp_path, {"a.zip": archive})
    assert reading.table["text"][1].as_py() == TEXTS[1]
    assert "cannot be unpacked" in str(reading.problems["0"])


def test_a_zip_writes_nowhere_that_it_names(tmp_path):
    target = tmp_path / "escaped.txt"
    reading = read_files(tmp_path, {"a.zip": zipped({f"../../..{target}": "some text"})})
    assert reading.table["text"].to_pylist() == ["some text"]
    assert not target.exists()


def test_tables_and_documents_share_one_text_column(tmp_path):
    files = {
        "a.csv": f"Review,stars\n{TEXTS[1]},1\n{TEXTS[2]},2",
        "b.csv": f"Stars,review\n3,{TEXTS[5]}",
        "c.jsonl": f'{{"body": "{TEXTS[0]}"}}',
        "d.txt": TEXTS[3],
    }
    assert read_files(tmp_path, files).table.to_pydict() == {
        "Review": [TEXTS[i] for i in (1, 2, 5, 0, 3)],
        "stars": ["1", "2", "3", None, None],
        "file": ["a.csv", "a.csv", "b.csv", "c.jsonl", "d.txt"],
    }


UNREADABLE = {
    "empty.csv": (b"", "is empty"),
    "blank.txt": (" \n\n", "is empty"),
    "header.csv": ("id,text\n", "is empty"),
    "none.json": ("[]", "is empty"),
    "none.xlsx": (workbook(S=[]), "is empty"),
    "photo.csv": (PICTURE, "is a picture"),
    "scan.pdf": (pdf(), "no text.*scan"),
    "cut.pdf": (b"%PDF-1.4 and no more", "damaged"),
    "cut.xlsx": (workbook(S=[["a"]])[:900], "damaged"),
    "cut.zip": (zipped({"a.txt": "text"})[:20], "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_and_the_rest_go_on(tmp_path, name):
    content, cause = UNREADABLE[name]
    with pytest.raises(TopicscopeError, match=f"{name}.*{cause}") as alone:
        read_files(tmp_path, {name: content})
    reading = read_files(tmp_path, {"a.txt": TEXTS[0], name: content, "z.txt": TEXTS[1]})
    assert reading.table["text"].to_pylist() == [TEXTS[0], None, TEXTS[1]]
    assert reading.problems == {"1": alone.value.message}


def test_missing_paths_and_empty_folders(tmp_path):
    with pytest.raises(TopicscopeError, match="no file or folder"):
        sources_from_paths([tmp_path / "absent"])
    with pytest.raises(TopicscopeError, match="no files"):
        sources_from_paths([tmp_path])


@pytest.mark.parametrize(("limit", "said"), [("MAX_ROWS", "3 rows"), ("MAX_INPUT_BYTES", "GB")])
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, said):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(TopicscopeError, match=said):
        read_files(tmp_path, {"a.csv": "\n".join(TEXTS), "b.txt": "fine"})


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx"])
def test_what_expands_without_reason_is_refused_unopened(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "HARMLESS_UNPACKED_BYTES", 1000)
    archive = zipped({"xl/workbook.xml": " " * 2_000_000})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(TopicscopeError, match="expands"):
        read_files(tmp_path, {name: archive})


def test_one_far_cell_is_refused_but_far_formatting_is_not(tmp_path):
    book = workbook(lambda sheet: sheet.write("XFD1048576", "x"), S=[["text"], ["a"]])
    with pytest.raises(TopicscopeError, match="stray cell"):
        read_files(tmp_path, {"a.xlsx": book})
    book = workbook(
        lambda s: s.write_blank("XFD1048576", None, s.default_date_format), S=[["text"], ["a"]]
    )
    assert texts(tmp_path, "a.xlsx", book) == ["a"]


def test_progress_climbs_to_the_end(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.csv": "\n".join(TEXTS), "b.txt": TEXTS[0]}))
    seen = []
    read(sources_from_paths([tmp_path / "a.zip"]), progress=lambda _stage, done: seen.append(done))
    assert seen == sorted(seen)
    assert len(set(seen)) > 3
    assert seen[-1] == 1


def test_a_saved_reading_is_checked():
    with pytest.raises(TopicscopeError, match="damaged"):
        Reading(table(text=["a"]), problems={"1": None})


def test_open_document_sheets(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(t)}</table:table-row>" for t in ["text", *TEXTS])
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    assert texts(tmp_path, "a.ods", zipped(members)) == TEXTS
