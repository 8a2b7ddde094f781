"""Small files made on the spot, and a short way to read them."""

import datetime as dt
import io
import zipfile

import pyarrow as pa
import xlsxwriter

from engine.corpus.reading import ReadOptions, read, sources_from_paths

TEXTS = [
    "The parcel arrived late, and the box was crushed.",
    "I was charged twice for one café order",
    "Support was polite but the app still crashes",
    "Refund took three weeks, then a month, to reach my card",
    "Login page freezes on my phone, every day",
    "Courier left the package in the rain",
]


def column(*cells):
    return pa.array(cells, pa.large_string())


def table(**columns):
    return pa.table({name: column(*cells) for name, cells in columns.items()})


def read_files(folder, files, **options):
    """Saves {name: text or bytes} in `folder`, and reads them in that order."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read(sources_from_paths([folder / name for name in files]), ReadOptions(**options))


def notices(reading):
    return " ".join(str(notice) for note in reading.files for notice in note.notices)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def with_spoilt_member(files, name, method):
    """A zip in which the compressed bytes of `name` are nonsense."""
    content = bytearray(zipped(files, method))
    start = content.index(name.encode()) + len(name) + 4
    content[start : start + 12] = b"\xff" * 12
    return bytes(content)


def workbook(finish=None, **sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "dd/mm/yy"}) as book:
        book.set_properties({"created": dt.datetime(2024, 1, 1)})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if finish:
            finish(sheet)
    return saved.getvalue()


def pdf(*lines):
    """A one-page PDF; with no lines it has no text, like a scan."""
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources"
        "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<<>>stream\nBT /F 12 Tf 14 TL 50 700 Td {shown} ET\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    ).encode()
