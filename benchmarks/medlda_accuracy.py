"""Default MedLDA beside a linear SVM (or ridge) on the same tokens, and the paper's own results.

Nothing is set per corpus. With --validation, every fourth training row stands in for the test rows.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
lazy import tomotopy

from benchmarks.common import argument_parser, print_table, read_corpus, timed
from engine.base.arrays import Floats
from engine.corpus.columns import Columns
from engine.corpus.counts import Corpus
from engine.corpus.dataset import build_dataset
from engine.corpus.labels import Labels, as_labels
from engine.corpus.reading import Reading
from engine.corpus.recipe import Recipe
from engine.fitting.baselines import baseline_scores
from engine.fitting.medlda import fit_medlda
from engine.fitting.run import Run
from engine.models.result import TopicModel
from engine.statistics.classification import HEADLINE, metrics
from engine.statistics.coherence import npmi

CORPORA = (
    "20news",
    "arxiv",
    "csl_zh",
    "sogou_news_zh",
    "health_tweets",
    "reuters_modapte",
    "movie_scale",
)
PAPER = {"refine": False, "weighting": "counts", "c": 1, "beta": 0.01, "chains": 1}
PAPER_TASKS: dict[str, dict[str, Any]] = {
    "20news_binary_paper": {"n_topics": 10, "alpha": 1 / 10, "margin": 164, "iterations": 10},
    "20news": {"n_topics": 100, "alpha": 6.4 / 100, "margin": 64, "iterations": 20},
}
SLDA_SWEEPS = 300


@dataclass(frozen=True)
class Task:
    corpus: Corpus
    labels: Labels
    new_counts: sparse.csr_array
    truth: Floats

    def score(self, scores: Floats) -> float:
        """A row without known words is not excused: it gets the training rows' usual answer."""
        usual = np.nanmean(self.labels.values, axis=0) - 0.5 * (self.labels.kind != "number")
        scores = np.where(np.diff(self.new_counts.indptr)[:, None] > 0, scores, usual)
        found = metrics(self.labels.kind, scores, self.truth, np.arange(len(scores)))
        return found[HEADLINE[self.labels.kind]].value

    def fit(self, **settings: Any) -> tuple[TopicModel, float, float]:
        """The model, its score, and the seconds that training took."""
        model, seconds = timed(lambda: fit_medlda(self.corpus, self.labels, **settings))
        assert model.classifier is not None
        return model, self.score(model.classifier.scores(self.new_counts)), seconds

    def linear_score(self) -> float:
        counts = sparse.vstack([self.corpus.counts, self.new_counts], format="csr")
        both = Corpus(counts, self.corpus.vocabulary, self.corpus.muted)
        values = np.r_[self.labels.values, np.full(self.truth.shape, np.nan)]
        labels = Labels(self.labels.kind, self.labels.names, values)
        is_new = np.arange(len(values)) >= self.corpus.n_documents
        return self.score(baseline_scores("svm", both, labels, is_new, 0, Run()))

    def coherence(self, model: TopicModel) -> float:
        top_words = np.argsort(-model.topic_word * ~self.corpus.muted, axis=1)[:, :10]
        return float(npmi(self.corpus.counts, top_words).mean())


def read_task(data: Path, name: str, validation: bool) -> Task:
    frame = read_corpus(data, name)
    frame = frame[frame["split"].isin(["train", "test"])]
    if "text" in frame:
        frame = frame[frame["text"].fillna("").str.strip() != ""]
    is_new = (frame["split"] == "test").to_numpy()
    if validation:
        frame = frame[~is_new]
        is_new = np.arange(len(frame)) % 4 == 3
    labels = _labels(frame)
    if "word_ids" not in frame:
        return text_task(frame["text"], labels, is_new)
    words = np.concatenate(frame["word_ids"].tolist())
    rows = np.repeat(np.arange(len(frame)), frame["word_ids"].map(len))
    counts = sparse.csr_array((np.ones(len(words), int), (rows, words)))
    corpus = Corpus.from_counts(counts[~is_new], [str(word) for word in range(counts.shape[1])])
    return Task(corpus, labels.take(~is_new), counts[is_new], labels.values[is_new])


def text_task(texts: pd.Series, labels: Labels, is_new: np.ndarray) -> Task:
    """The product's own tokens, with a vocabulary from the training rows alone."""
    table = pa.table({"text": pa.array(texts[~is_new], pa.large_string())})
    recipe = Recipe(for_prediction=True)
    dataset = build_dataset(Reading(table, (), {}), Columns(text=("text",)), recipe)
    known = labels.take(~is_new).take(dataset.document_row)
    return Task(dataset.corpus, known, dataset.encode(list(texts[is_new])), labels.values[is_new])


def _labels(frame: pd.DataFrame) -> Labels:
    if "rating" in frame:
        return as_labels(frame["rating"].astype(float))
    if "label" in frame:
        return as_labels(frame["label"])
    members = frame["labels"].fillna("").str.get_dummies(";")
    return as_labels(members[members.sum().nlargest(10).index].to_numpy())


def default_rows(arguments: argparse.Namespace) -> Iterator[tuple[object, ...]]:
    for name in arguments.corpora:
        task = read_task(arguments.data, name, arguments.validation)
        fits = [task.fit(seed=seed) for seed in range(arguments.seeds)]
        score, seconds = np.mean([fit[1:] for fit in fits], axis=0)
        linear, model = task.linear_score(), fits[0][0]
        yield (
            name,
            HEADLINE[task.labels.kind],
            f"{score:.3f}",
            f"{linear:.3f}",
            f"{100 * (score - linear):+.1f}",
            model.n_topics,
            f"{task.coherence(model):.3f}",
            f"{seconds:.1f}",
        )


def paper_rows(arguments: argparse.Namespace) -> Iterator[tuple[object, ...]]:
    for (name, settings), seeds in zip(PAPER_TASKS.items(), (5, arguments.seeds), strict=True):
        task = read_task(arguments.data, name, arguments.validation)
        fits = [task.fit(seed=seed, **PAPER, **settings) for seed in range(seeds)]
        accuracy, model = np.mean([fit[1] for fit in fits]), fits[0][0]
        yield name, seeds, f"{accuracy:.3f}", model.n_topics, f"{task.coherence(model):.3f}"


def slda_rows(arguments: argparse.Namespace) -> Iterator[tuple[object, ...]]:
    """The best R² that tomotopy's sLDA reaches, and how soon MedLDA gets there."""
    task = read_task(arguments.data, "movie_scale", arguments.validation)
    best, peer_seconds, peer_sweeps = max(_slda_progress(task))
    yield "tomotopy sLDA", peer_sweeps, f"{best:.3f}", f"{peer_seconds:.1f}", "1.0"
    task.fit(iterations=1, chains=1)  # compiling is not training
    for title, refine in (("MedLDA, unrefined", False), ("MedLDA", True)):
        for sweeps in (5, 10, 20, 40, 80, 160, 320):
            score, seconds = task.fit(n_topics=20, iterations=sweeps, chains=1, refine=refine)[1:]
            if score >= best:
                break
        speed = f"{peer_seconds / seconds:.1f}" if score >= best else "not reached"
        yield title, sweeps, f"{score:.3f}", f"{seconds:.1f}", speed


def _slda_progress(task: Task) -> Iterator[tuple[float, float, int]]:
    """R², training seconds so far, and sweeps so far."""

    def words(counts: sparse.csr_array) -> Iterator[list[str]]:
        return (row.indices.repeat(row.data).astype(str).tolist() for row in counts)

    values = task.labels.values[:, 0]
    model = tomotopy.SLDAModel(k=20, vars="l", alpha=1.0, eta=0.1, nu_sq=25, glm_param=0.25, seed=0)
    for document, value in zip(words(task.corpus.counts), values, strict=True):
        model.add_doc(document, y=[(value - values.mean()) / values.std()])
    seconds, step = 0.0, SLDA_SWEEPS // 3
    for sweeps in range(step, SLDA_SWEEPS + 1, step):
        seconds += timed(lambda: model.train(step, workers=1))[1]
        documents = [model.make_doc(document or ["0"]) for document in words(task.new_counts)]
        model.infer(documents, iterations=30, workers=1)
        scores = values.mean() + values.std() * np.array(model.estimate(documents))
        yield task.score(scores), seconds, sweeps


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="*", choices=CORPORA, default=CORPORA)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--validation", action="store_true", help="leave the test rows unread")
    parser.add_argument("--paper", action="store_true", help="add the paper's tasks and settings")
    parser.add_argument("--slda", action="store_true", help="add the race with tomotopy's sLDA")
    arguments = parser.parse_args()
    if arguments.corpora:
        header = "Corpus", "Score", "MedLDA", "SVM or ridge", "Points ahead", "K", "NPMI", "Seconds"
        print_table(header, default_rows(arguments))
    if arguments.paper:
        print_table(("Paper's task", "Seeds", "Accuracy", "K", "NPMI"), paper_rows(arguments))
    if arguments.slda:
        print_table(("movie_scale", "Sweeps", "R²", "Seconds", "× faster"), slda_rows(arguments))


if __name__ == "__main__":
    main()
