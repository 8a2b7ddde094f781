"""What the benchmarks share: the data folder, one way to count words, timing and tables."""

import argparse
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
lazy import rjieba

from engine.corpus.counts import Corpus


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="holds corpora/ and files/")
    return parser


def read_corpus(data: Path, name: str) -> pd.DataFrame:
    """A benchmark corpus with a `split` column: its own, or else every fourth row as the test."""
    frame = pd.read_parquet(data / "corpora" / f"{name}.parquet")
    if "split" not in frame:
        frame["split"] = ["test" if row % 4 == 3 else "train" for row in range(len(frame))]
    return frame


def plain_corpus(data: Path, name: str) -> Corpus:
    """The training rows as counted by scikit-learn, so that every tool gets the same input."""
    texts = read_corpus(data, name).query("split == 'train'")["text"].fillna("")
    if name.endswith("_zh"):
        texts = texts.map(lambda text: " ".join(rjieba.cut(text)))
    vectorizer = CountVectorizer(stop_words="english", min_df=5, max_df=0.5)
    counts = vectorizer.fit_transform(texts)
    return Corpus.from_counts(counts[counts.getnnz(axis=1) > 0], vectorizer.get_feature_names_out())


def joined_tweets(data: Path, n_rows: int, tweets_per_row: int) -> pd.DataFrame:
    """Any number of different rows, with the first tweet's account and a spread of dates."""
    tweets, random = read_corpus(data, "health_tweets"), np.random.default_rng(0)
    drawn = random.integers(len(tweets), size=(tweets_per_row, n_rows))
    columns = {
        "text": [" ".join(texts) for texts in tweets["text"].to_numpy()[drawn.T]],
        "label": tweets["label"].to_numpy()[drawn[0]],
        "date": pd.date_range("2011-01-01", "2015-12-31", n_rows).strftime("%Y-%m-%d"),
    }
    return pd.DataFrame(columns)


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, printed row by row as the figures come in."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
