"""The commands and their options."""

import argparse
from pathlib import Path

from engine import __version__
from engine.fitting.kinds import KINDS


def _topic_count(text: str) -> int | str:
    if text.lower() != "auto" and not text.isdecimal():
        raise argparse.ArgumentTypeError("give a whole number, or auto")
    return int(text) if text.isdecimal() else "auto"


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def _add_input(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="file, folder or zip"
    )
    command.add_argument(
        "--text", action="append", metavar="COL", help="the text column; repeat to join several"
    )


def _add_choices(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--label", metavar="COL", help="the column to predict; alone, it means --model medlda")
    add("--date", metavar="COL", help="the column for trends")
    add("--source", metavar="COL", help="rows that share it stay on one side of any split")
    add("--split", metavar="COL", help="a column of train and test, in place of folds")
    add("--min-docs", type=int, metavar="N", help="leave out words in fewer documents")
    add("--settings", type=Path, metavar="FILE.json", help="any setting that the dashboard has")
    add("--json", action="store_true", help="print one JSON object")


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="topicscope",
        description="Find out what a pile of documents is about. Alone, it opens the dashboard.",
    )
    root.add_argument("--version", action="version", version=__version__)
    root.add_argument("--port", type=_port, metavar="N", help="default: the first free from 8501")
    root.add_argument("--host", metavar="ADDRESS", help="let other machines in; default: loopback")
    root.add_argument("--no-browser", action="store_true", help="do not open a browser")
    root.set_defaults(module="dashboard")
    commands = root.add_subparsers(metavar="COMMAND")

    def command(name: str, module: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(module=module)
        return added

    inspect = command("inspect", "inspection", "show how the input is read; train nothing")
    _add_input(inspect)
    _add_choices(inspect)

    fit = command("fit", "fit", "find topics and save the analysis")
    _add_input(fit)
    fit.add_argument("--out", type=Path, required=True, metavar="X.topics")
    fit.add_argument("--model", choices=list(KINDS), type=str.lower)
    fit.add_argument("--topics", dest="n_topics", type=_topic_count, metavar="K|auto")
    fit.add_argument("--iterations", type=int, metavar="N", help="default: until settled")
    for name in ("--chains", "--seed", "--threads"):
        fit.add_argument(name, type=int, metavar="N")
    _add_choices(fit)
    for trainer in (root, fit):
        trainer.add_argument(
            "--scheduler", metavar="ADDRESS", default=argparse.SUPPRESS, help="use a Dask cluster"
        )

    predict = command("predict", "predict", "topics and labels for new documents")
    predict.add_argument("analysis", type=Path, metavar="X.topics")
    _add_input(predict)
    predict.add_argument("--out", type=Path, required=True, metavar="FILE.csv")

    export = command("export", "export", "write an analysis's tables as CSV")
    export.add_argument("analysis", type=Path, metavar="X.topics")
    export.add_argument("--out", type=Path, required=True, metavar="DIR")

    report = command("report", "report", "write an HTML report or a PowerPoint deck")
    report.add_argument("analysis", type=Path, metavar="X.topics")
    report.add_argument("--out", type=Path, required=True, metavar="FILE.html|FILE.pptx")
    report.add_argument("--no-text", action="store_true", help="quote no document")
    report.add_argument("--no-notes", action="store_true", help="leave out your notes")
    report.add_argument(
        "--without", action="append", default=[], metavar="COL", help="leave out this column"
    )

    command("list", "listing", "saved analyses and their links")
    return root
