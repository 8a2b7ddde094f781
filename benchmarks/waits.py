"""Everything but fitting that a user waits for, small and ten times as large, by each interface."""

import csv
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page

from benchmarks.browser import chromium, drop, sections, serving, wait_until_ready
from benchmarks.common import argument_parser, joined_tweets, print_table, timed
from benchmarks.stress.process import run_topicscope
from engine.analysis.analysis import Analysis
from engine.analysis.checks import priors, traces
from engine.analysis.documents import document_map, one_document, selection
from engine.analysis.edits import Theme
from engine.analysis.storage import topics_file
from engine.analysis.topics import quotations, relations, themes, topic_quality
from engine.analysis.trends import contrasts, trends
from engine.corpus.reading import ReadOptions, read, sources_from_paths
from engine.fitting.run import Run

Waits = Iterator[tuple[str, float]]

TWEETS_PER_ROW, ROWS_PER_FILE = 5, 1_000
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": lambda rows, path: rows.to_csv(path, index=False),
    "tsv": lambda rows, path: rows.to_csv(
        path, sep="\t", index=False, encoding="utf-16", quoting=csv.QUOTE_ALL
    ),
    "xlsx": lambda rows, path: rows.to_excel(path, index=False, engine="xlsxwriter"),
    "json": lambda rows, path: rows.to_json(path, orient="records"),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "parquet": lambda rows, path: rows.to_parquet(path),
    "txt": lambda rows, path: path.write_text("\n".join(rows["text"]), "utf-8"),
}
DOCUMENTS = ("UK_natl_2005_en_PVP.pdf", "UK_2015_LoonyParty.docx", "readtext_vignette.html")
STATISTICS: dict[str, Callable[[Analysis], object]] = {
    "Names and counts": lambda one: one.topics,
    "Quotations of every topic": lambda one: [
        quotations.topic_quotations(one, topic) for topic in one.topics
    ],
    "Coherence": topic_quality.coherences,
    "The map and tree of topics": lambda one: (
        relations.topic_places(one),
        relations.topic_tree(one),
    ),
    "A search": lambda one: selection.containing(one, "heart attack"),
    "A theme's count": lambda one: themes.mentions(one, Theme("", ("flu", "vaccine"))),
    "Similar documents": lambda one: one_document.likest_rows(one, one.row_shares[0], 0),
    "The map of documents": lambda one: document_map.draw_map(one, Run()),
    "Trends": trends.topic_trends,
    "Groups": lambda one: contrasts.by_group(one, "label"),
    "Priors' verdict": priors.priors_verdict,
    "Traces' verdict": traces.traces_verdict,
}
COMMANDS = (
    "inspect rows.csv",
    "fit rows.csv --topics 20 --iterations 1 --chains 2 --out once.topics",
    "predict x.topics rows.csv --out new.csv",
    "export x.topics --out tables",
    "report x.topics --out x.html",
    "report x.topics --out x.pptx",
)
DOWNLOADS = (("Report", "Slides", "Analysis"), ("documents.csv", "All in one workbook"))


def prepare(data: Path, folder: Path, n_rows: int) -> None:
    rows = joined_tweets(data, n_rows, TWEETS_PER_ROW)
    for suffix, write in WRITERS.items():
        write(rows, folder / f"rows.{suffix}")
    with zipfile.ZipFile(folder / "rows.zip", "w") as archive:
        for number, text in enumerate(rows["text"]):
            archive.writestr(f"{number}.txt", text)
    for name in DOCUMENTS:
        with zipfile.ZipFile(folder / f"{name.rpartition('.')[2]}.zip", "w") as archive:
            for number in range(n_rows // ROWS_PER_FILE):
                archive.write(data / "files" / name, f"{number}-{name}")
    _command(folder, "fit rows.csv --date date --topics 20 --iterations 60 --out x.topics")


def readers(folder: Path) -> Waits:
    for path in sorted({*folder.glob("rows.*"), *folder.glob("*.zip")}):
        yield path.name, timed(partial(read, sources_from_paths([path]), ReadOptions()))[1]


def statistics(folder: Path) -> Waits:
    with (folder / "x.topics").open("rb") as stream:
        packed, seconds = timed(partial(topics_file.read, stream))
    yield "Opening and checking a .topics file", seconds
    for name, compute in STATISTICS.items():
        yield name, timed(partial(compute, packed[0].analysis))[1]


def commands(folder: Path) -> Waits:
    for command in COMMANDS:
        yield f"`{command}`", _command(folder, command)


def _command(folder: Path, command: str) -> float:
    ended = run_topicscope(command.split(), folder)
    if ended.status:
        sys.exit(ended.said)
    return ended.seconds


def browser(folder: Path) -> Waits:
    with serving(folder / "server") as address, chromium() as window:
        page = window.new_page(base_url=address)
        page.set_default_timeout(600_000)
        for name, sign in (("rows.csv", "Find topics"), ("x.topics", "Mainly about")):
            page.goto("/")
            wait_until_ready(page)
            yield f"Dropping {name}", timed(partial(_see_dropped, page, folder / name, sign))[1]
        page.goto(page.url.replace("/topics?", "/share?"))
        wait_until_ready(page)
        for names, section in zip(DOWNLOADS, (None, "Tables"), strict=True):
            if section:
                sections(page).filter(has_text=section).click()
                wait_until_ready(page)
            for name in names:
                yield name, timed(partial(_download, page, name))[1]


def _see_dropped(page: Page, path: Path, sign: str) -> None:
    drop(page, path)
    page.locator(".topic-card").or_(page.get_by_role("button", name=sign)).first.wait_for()


def _download(page: Page, name: str) -> None:
    with page.expect_download() as coming:
        page.get_by_role("button", name=name).first.click()
    coming.value.path()


TABLES = {work.__name__: work for work in (readers, statistics, commands, browser)}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--keep", type=Path, help="keep the inputs here between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [(options.keep or Path(scratch)).resolve() / str(n) for n in options.rows]
        for folder, n_rows in zip(folders, options.rows, strict=True):
            if not (folder / "x.topics").exists():
                folder.mkdir(parents=True, exist_ok=True)
                prepare(options.data, folder, n_rows)
        for name in options.tables:
            if TABLES[name] in (readers, statistics):
                list(TABLES[name](folders[0]))  # loads the libraries, which a server does once
            columns = [dict(TABLES[name](folder)) for folder in folders]
            rows = ([step, *(f"{one[step]:.2f}" for one in columns)] for step in columns[0])
            print_table([f"{name.title()}, seconds", *(f"{n:,}" for n in options.rows)], rows)


if __name__ == "__main__":
    main()
