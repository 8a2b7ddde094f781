"""One door to all the models, for a dataset that has been read and counted."""

from dataclasses import replace
from pkgutil import resolve_name

from engine.base import compiling, limits
from engine.base.arrays import Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.dataset import Dataset
from engine.corpus.labels import Labels
from engine.fitting.evaluation import Evaluation, evaluate
from engine.fitting.kinds import KINDS
from engine.fitting.posing import default_chain_count
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.topic_count import TopicSearch, for_labels, search_topic_counts
from engine.models.result import TopicModel

ITERATIONS_AFTER_STOP, MOST_TOKENS_AFTER_STOP = 50, 2_000_000  # a few seconds at most
SEARCHED_TOPICS = 100  # about the most that a fit chooses for itself


def labels_of(dataset: Dataset) -> Labels:
    if dataset.document_labels is None:
        raise TopicscopeError("MedLDA learns from labels. Choose a label column, or another model.")
    return dataset.document_labels


def training_labels(dataset: Dataset) -> Labels:
    """The labels that a shown fit may learn from: never those of a test split."""
    labels, is_test = labels_of(dataset), dataset.document_is_test
    return labels if is_test is None else labels.without(is_test)


def check_fit_size(dataset: Dataset, settings: Settings) -> None:
    """For a shared server. A chain holds about three float32 tables over documents and words."""
    corpus = dataset.corpus
    n_topics = settings.n_topics if isinstance(settings.n_topics, int) else SEARCHED_TOPICS
    cells = n_topics * (corpus.n_documents + corpus.n_words)
    needed = 12 * cells * (settings.chains or default_chain_count(corpus))
    if needed > limits.MAX_FIT_BYTES_PER_VISITOR:
        raise TopicscopeError(
            "This fit would need about {needed:.0f} GB of memory, and a visitor may use {most:g}. "
            "Choose fewer topics, chains or rows.",
            needed=needed / limits.GB,
            most=limits.MAX_FIT_BYTES_PER_VISITOR / limits.GB,
        )


def train(
    dataset: Dataset,
    settings: Settings,
    run: Run,
    start: TopicModel | None = None,
    word_map: Ints | None = None,
) -> TopicModel:
    """Fit from scratch, or from `start`, whose id for each word (or -1) is in `word_map`."""
    compiling.wait_for(KINDS[settings.model].kernels, run.report)
    run.report(message("Getting ready"), 0)
    if start is not None:
        settings = replace(settings, n_topics=start.n_topics)
    trainer = KINDS[settings.model].train
    if settings.learns_labels:
        labels, groups = training_labels(dataset), dataset.document_groups
        return trainer(dataset.corpus, labels, settings, run, groups, start, word_map)
    return trainer(dataset.corpus, settings, run, start, word_map)


def search_topics(dataset: Dataset, settings: Settings, run: Run) -> TopicSearch:
    compiling.wait_for(KINDS[settings.model].kernels, run.report)
    labels = training_labels(dataset) if settings.learns_labels else None
    search = search_topic_counts(dataset.corpus, settings, run, dataset.document_groups)
    return search if labels is None else for_labels(search, labels)


def train_as_found(
    dataset: Dataset, settings: Settings, search: TopicSearch, run: Run
) -> TopicModel:
    """After a Stop there would be one sweep, all noise; so a small corpus gets a brief fit."""
    settings = replace(settings, n_topics=search.recommended)
    if not run.stopped or dataset.corpus.counts.sum() > MOST_TOKENS_AFTER_STOP:
        return train(dataset, settings, run)
    brief = replace(settings, chains=1, iterations=ITERATIONS_AFTER_STOP)
    return replace(train(dataset, brief, Run()), stopped=True)


def sample_further(
    model: TopicModel, dataset: Dataset, settings: Settings, sweeps: int, run: Run
) -> TopicModel:
    corpus, settings = dataset.corpus, replace(settings, n_topics=model.n_topics)
    kind = KINDS[model.kind]
    if kind.resumer is None:
        raise TopicscopeError(
            "{model} is not sampled. Train it again with more iterations instead.", model=kind.name
        )
    resume = resolve_name(kind.resumer)
    if not kind.learns_labels:
        return resume(model, corpus, settings, sweeps, run)
    labels, groups = training_labels(dataset), dataset.document_groups
    return resume(model, corpus, labels, settings, sweeps, run, groups)


def evaluate_fit(model: TopicModel, dataset: Dataset, settings: Settings, run: Run) -> Evaluation:
    held_together, is_test = dataset.document_groups, dataset.document_is_test
    labels = labels_of(dataset)
    evaluation = evaluate(dataset.corpus, labels, settings, model, run, held_together, is_test)
    if evaluation is None:
        raise TopicscopeError("Stopped before it had finished.")
    return evaluation
