"""How good predictions are. `scores` and `truth` are (D, T), as in `Labels.values`."""

from dataclasses import dataclass

import numpy as np

from engine.base.arrays import Flags, Floats, Ints
from engine.corpus.labels import LabelKind
from engine.statistics.intervals import Estimate, estimate, estimate_share, group_sums

HEADLINE: dict[LabelKind, str] = {"classes": "accuracy", "multilabel": "micro_f1", "number": "r2"}
CURVE_POINTS = 200


def decide(kind: LabelKind, scores: Floats) -> Flags:
    """(D, T) the labels predicted: the highest score of classes, or else each positive score."""
    if kind == "classes":
        return (np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]) & ~np.isnan(scores)
    return scores > 0


def label_margins(kind: LabelKind, scores: Floats, truth: Floats | Flags) -> Floats:
    """(D,) how far each document is on the right side of the boundary; negative when wrong.

    For classes it is half the lead of the true class over its best rival, which for two classes is
    y·s. For several labels it is the least y·s, and for a number, minus the size of the error.
    """
    if kind == "number":
        return -np.abs(scores - truth)[:, 0]
    if kind == "multilabel":
        return ((2 * truth - 1) * scores).min(axis=1)
    rival = np.where(truth == 1, -np.inf, scores).max(axis=1)
    return ((scores * truth).sum(axis=1) - rival) / 2


def prediction_margins(kind: LabelKind, scores: Floats) -> Floats:
    """(D,) the margin of what is predicted. A number has no boundary, and gets NaN."""
    if kind == "number":
        return np.full(len(scores), np.nan)
    return label_margins(kind, scores, decide(kind, scores))


def hinge(margins: Floats, margin: float) -> Floats:
    return np.maximum(margin - margins, 0)


def metrics(kind: LabelKind, scores: Floats, truth: Floats, groups: Ints) -> dict[str, Estimate]:
    """The `HEADLINE` first: accuracy, macro_f1 and balanced_accuracy for classes; micro_f1,
    macro_f1 and exact_match for several labels; r2, mae and rmse for a number."""
    if kind == "number":
        return _number_metrics(scores[:, 0], truth[:, 0], groups)
    chosen = decide(kind, scores)
    tallies = _tallies(chosen, truth, groups)
    right = group_sums(np.c_[(chosen == truth).all(axis=1), np.ones(len(truth))], groups)
    sizes = right[:, 1]
    all_right = estimate_share(lambda sums: _ratio(sums[..., 0], sums[..., 1]), right, sizes)
    macro = estimate_share(lambda sums: _mean(_f1(sums), sums.sum(axis=-1)), tallies, sizes)
    if kind == "multilabel":
        micro = estimate_share(lambda sums: _f1(sums.sum(axis=-2)), tallies, sizes)
        return {"micro_f1": micro, "macro_f1": macro, "exact_match": all_right}
    balanced = estimate_share(lambda sums: _mean(_recall(sums), sums[..., 2]), tallies, sizes)
    return {"accuracy": all_right, "macro_f1": macro, "balanced_accuracy": balanced}


def _number_metrics(predicted: Floats, actual: Floats, groups: Ints) -> dict[str, Estimate]:
    errors, centred = predicted - actual, actual - actual.mean()
    columns = np.c_[np.ones(len(actual)), np.abs(errors), errors**2, centred, centred**2]
    sums = group_sums(columns, groups)

    def r2(sums: Floats) -> Floats:
        spread = sums[..., 4] - _ratio(sums[..., 3] ** 2, sums[..., 0])
        spread = np.where(spread > 1e-12 * columns[:, 4].sum(), spread, 0)  # only rounding
        return _ratio(spread - sums[..., 2], spread)

    return {
        "r2": estimate(r2, sums, most=1),
        "mae": estimate(lambda sums: _ratio(sums[..., 1], sums[..., 0]), sums, least=0),
        "rmse": estimate(lambda sums: _ratio(sums[..., 2], sums[..., 0]) ** 0.5, sums, least=0),
    }


def _tallies(chosen: Flags, truth: Floats, groups: Ints) -> Floats:
    """(groups, T, 3): how many were rightly given each label, were given it, and have it."""
    return np.stack([group_sums(part, groups) for part in (chosen * truth, chosen, truth)], axis=-1)


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.where(below > 0, above / np.where(below > 0, below, 1), 0)


def _precision(tallies: Floats) -> Floats:
    return _ratio(tallies[..., 0], tallies[..., 1])


def _recall(tallies: Floats) -> Floats:
    return _ratio(tallies[..., 0], tallies[..., 2])


def _f1(tallies: Floats) -> Floats:
    return _ratio(2 * tallies[..., 0], tallies[..., 1] + tallies[..., 2])


def _mean(by_label: Floats, occurrences: Floats) -> Floats:
    """Over the labels that occur at all."""
    return _ratio(by_label.sum(axis=-1), (occurrences > 0).sum(axis=-1, dtype=float))


@dataclass(frozen=True)
class LabelScores:
    documents: int  # that have the label
    predicted: int  # that were given it
    precision: Estimate
    recall: Estimate
    f1: Estimate


def label_scores(kind: LabelKind, scores: Floats, truth: Floats, groups: Ints) -> list[LabelScores]:
    return [
        LabelScores(
            int(sums[:, 2].sum()),
            int(sums[:, 1].sum()),
            estimate_share(_precision, sums, sums[:, 1]),
            estimate_share(_recall, sums, sums[:, 2]),
            estimate_share(_f1, sums, sums[:, 1] + sums[:, 2] - sums[:, 0]),
        )
        for sums in _tallies(decide(kind, scores), truth, groups).swapaxes(0, 1)
    ]


def confusion(actual: Ints, predicted: Ints, n_classes: int) -> Ints:
    """(actual, predicted) counts of documents."""
    cells = np.bincount(actual * n_classes + predicted, minlength=n_classes**2)
    return cells.reshape(n_classes, n_classes)


def _sweep(values: Floats, hits: Flags) -> tuple[Floats, Ints, Ints]:
    """Each distinct value, falling, with how many reach it and how many of those are hits."""
    order = np.argsort(-values, kind="stable")
    last = np.flatnonzero(np.r_[np.diff(values[order]) != 0, True])
    return values[order][last], last + 1, np.cumsum(hits[order].astype(np.int64))[last]


def _thinned(n_points: int) -> Ints:
    return np.unique(np.linspace(0, n_points - 1, CURVE_POINTS).round().astype(int))


@dataclass(frozen=True, eq=False)
class Roc:
    false_positive_rate: Floats
    true_positive_rate: Floats
    area: float


def roc(scores: Floats, positive: Flags) -> Roc | None:
    """One label's curve from its (D,) scores, or None unless some have it and some do not."""
    if positive.all() or not positive.any():
        return None
    _, reached, hits = _sweep(scores, positive)
    false, true = np.r_[0, (reached - hits) / (~positive).sum()], np.r_[0, hits / positive.sum()]
    kept = _thinned(len(true))
    return Roc(false[kept], true[kept], float(np.trapezoid(true, false)))


@dataclass(frozen=True, eq=False)
class Coverage:
    """At a margin of `thresholds` or more, this `share` of documents is labelled so accurately."""

    thresholds: Floats  # falling
    share: Floats
    accuracy: Floats


def coverage(margins: Floats, right: Flags) -> Coverage:
    thresholds, reached, hits = _sweep(margins, right)
    kept = _thinned(len(reached))
    return Coverage(thresholds[kept], (reached / len(margins))[kept], (hits / reached)[kept])


@dataclass(frozen=True, eq=False)
class Reliability:
    """For each tenth of probability that was used: what was claimed, and what came true."""

    claimed: Floats
    observed: Floats
    documents: Ints

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.claimed - self.observed), weights=self.documents))


def reliability(probabilities: Floats, happened: Flags) -> Reliability:
    bins = np.minimum(probabilities * 10, 9).astype(int)
    sizes = np.bincount(bins)
    used = sizes > 0
    claimed, observed = (np.bincount(bins, part)[used] for part in (probabilities, happened))
    return Reliability(claimed / sizes[used], observed / sizes[used], sizes[used])
