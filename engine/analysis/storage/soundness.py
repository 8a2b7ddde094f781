"""Whether the parts of someone else's file agree with each other.

Each part checks its own shapes and indexes whenever it is made. These checks cost a pass over the
data, so only a .topics file gets them.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

import numpy as np
import pyarrow.compute as pc

from engine.analysis.analysis import Analysis
from engine.corpus.columns import ROLES
from engine.corpus.dataset import Dataset
from engine.fitting.evaluation import Evaluation
from engine.fitting.kinds import KINDS
from engine.models.classifier import Classifier
from engine.models.result import TopicModel

MOST_TOKENS_PER_CHARACTER = 20  # "ﷺ" is four words
SERIES_AXES = {"topic_sizes": 2, "alpha": 2, "eta": 3}  # the others have one


def is_sound(analysis: Analysis, evaluation: Evaluation | None) -> bool:
    """Each check is reached only if those before it hold."""
    return (
        all(_dataset_checks(analysis.dataset))
        and all(_model_checks(analysis.model))
        and (evaluation is None or all(_evaluation_checks(analysis.model, evaluation)))
    )


def _dataset_checks(dataset: Dataset) -> Iterator[object]:
    named = {getattr(dataset.columns, role) for role in ROLES}
    yield named <= {None, *dataset.reading.table.column_names}
    yield np.array_equal(np.flatnonzero(dataset.modelled), np.unique(dataset.passage_row))
    starts, ends = dataset.passage_start, dataset.passage_end
    lengths = pc.utf8_length(dataset.texts).to_numpy()
    yield len(starts) and ((starts >= 0) & (starts < ends)).all()
    yield (ends <= lengths[dataset.passage_row]).all()
    yield dataset.corpus.counts.dtype.kind == "i" and (dataset.document_lengths > 0).all()
    yield dataset.document_lengths.sum() <= MOST_TOKENS_PER_CHARACTER * lengths.sum()


def _model_checks(model: TopicModel) -> Iterator[object]:
    for shares in (model.topic_word, model.doc_topic, model.topic_shares):
        yield np.allclose(shares.sum(axis=-1, dtype=float), 1, atol=0.01)
    yield model.kind in KINDS
    kind = KINDS[model.kind]
    yield (kind.resumer is not None) == (model.alpha is not None) == model.is_sampled
    yield kind.learns_labels == (model.classifier is not None)
    yield model.replay.steps.ndim == 1 and model.replay.top_words.size and _finite(model.replay)
    for trace in model.traces:
        yield set(kind.series) <= trace.series.keys() == model.traces[0].series.keys()
        yield all(values.ndim == SERIES_AXES.get(name, 1) for name, values in trace.series.items())
        yield np.isfinite(trace.series["log_likelihood"]).all() and _finite(trace.similarity)
        yield (np.diff(trace.steps.astype(np.int64)) > 0).all() and abs(trace.burn_in) < 2**31
    for state, trace in zip(model.states, model.traces, strict=False):
        yield state.sweeps == trace.steps[-1] == model.states[0].sweeps > trace.burn_in
        yield state.eta is None or state.eta.shape == trace.series["eta"].shape[1:]
    yield _finite(model.classifier)


def _evaluation_checks(model: TopicModel, evaluation: Evaluation) -> Iterator[object]:
    labels, groups = evaluation.labels, evaluation.groups
    yield len(groups) == len(model.doc_topic) and (groups >= 0).all() and groups.max() < len(groups)
    yield _finite(evaluation.folds) and _finite(evaluation.scores[evaluation.scored])
    yield _finite(evaluation.sampler_scores[evaluation.scored])
    yield labels.kind == "number" or np.isin(labels.values[labels.labelled], (0, 1)).all()
    yield all(fold.similarity.shape == (model.n_topics,) for fold in evaluation.folds)
    judges: list[Classifier | None] = [model.classifier, *(f.classifier for f in evaluation.folds)]
    for judge in judges:
        yield judge is not None and (judge.kind, judge.names, judge.shares.shape) == (
            labels.kind,
            labels.names,
            model.topic_word.shape,
        )


def _finite(value: object) -> bool:
    """Every number in it, however deep."""
    if is_dataclass(value):
        return all(_finite(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, tuple):
        return all(map(_finite, value))
    return not isinstance(value, np.ndarray | float) or bool(np.isfinite(value).all())
