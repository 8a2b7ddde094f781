"""PDF, Word and HTML: one file, one row."""

import re
import threading
import warnings

import pyarrow as pa
lazy import docx
lazy import pypdfium2
lazy import trafilatura

from engine.base.errors import TopicscopeError
from engine.corpus.reading.guards import damaged_if_it_fails
from engine.corpus.reading.tables import text_column
from engine.corpus.reading.types import FileNote, Part, Request

PDFIUM = threading.Lock()  # the library is not thread-safe
HYPHEN_MARKS = re.compile("[\x02\ufffe]")  # PDFium's, where it joined a hyphenated word
# In reading order, with what `Paragraph.text` leaves out: tracked insertions, forms, text boxes.
PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
RUNS = "w:r | *[not(self::w:del or self::w:moveFrom)]/w:r | w:sdt/*/w:r"
HAN = "[\u3400-\u9fff]"
CHINESE = "[\u3001-\u9fff\uff01-\uff5e“”]"
SPACED_OUT = re.compile(f"{HAN} {HAN} {HAN}")
CHINESE_GAP = re.compile(f"(?<={CHINESE}) +| +(?={CHINESE})")
CHINESE_WRAP = re.compile(f"(?m)(^.{{24,}}{HAN}) ?\n(?={HAN})")  # a short line is a heading


def document_part(request: Request, text: str, note: FileNote) -> Part:
    if not text.strip():
        raise TopicscopeError(
            "“{name}” is empty: it has no text in it. Choose a file with text.", name=request.name
        )
    return Part(pa.table({"text": text_column([text.strip()])}), note, is_document=True)


def read_pdf(request: Request) -> Part:
    with PDFIUM, damaged_if_it_fails(request.name):
        pdf = pypdfium2.PdfDocument(request.source.path)
        count = len(pdf)
    try:
        pages = []
        for number in range(count):
            with PDFIUM, damaged_if_it_fails(request.name):
                page = pdf[number]
                pages.append(page.get_textpage().get_text_bounded())
                page.close()
            request.report(number / count)
    finally:
        with PDFIUM:
            pdf.close()
    text = "\n\n".join(map(untypeset, pages))
    if not any(map(str.isalpha, text)):
        raise TopicscopeError(
            "“{name}” has no text, only pictures of pages, as a scan has. "
            "Run text recognition (OCR) on it first.",
            name=request.name,
        )
    return document_part(request, text, FileNote(request.name, "pdf", 1))


def untypeset(page: str) -> str:
    """Puts together the words that hyphenation, letter-spacing and line ends took apart."""
    lines = HYPHEN_MARKS.sub("", page).split("\r\n")
    lines = [CHINESE_GAP.sub("", line) if SPACED_OUT.search(line) else line for line in lines]
    return CHINESE_WRAP.sub(r"\1", "\n".join(lines))


def read_docx(request: Request) -> Part:
    with damaged_if_it_fails(request.name):
        body = docx.Document(str(request.source.path)).element.body
        paragraphs = ["".join(run.text for run in p.xpath(RUNS)) for p in body.xpath(PARAGRAPHS)]
    text = "\n\n".join(filter(str.strip, paragraphs))
    return document_part(request, text, FileNote(request.name, "docx", 1))


def read_html(request: Request) -> Part:
    warnings.filterwarnings("ignore", "SOCKS support")  # of its downloader, which is never used
    page = request.text()
    if "<html" not in page.lower():
        page = f"<html><body>{page}</body></html>"
    with damaged_if_it_fails(request.name):
        text = trafilatura.extract(page, favor_recall=True) or trafilatura.html2txt(page)
    return document_part(request, text, FileNote(request.name, "html", 1, request.encoding))
