import numpy as np
import pytest
from sklearn import metrics as reference

from engine.statistics import classification as stats


def noisy(kind, n=400, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "classes":
        truth = np.eye(4)[rng.choice(4, n, p=[0.6, 0.2, 0.15, 0.05])]
    else:
        truth = 1.0 * (rng.random((n, 4)) < [0.5, 0.2, 0.1, 0.05])
    return truth - 0.5 + rng.normal(0, 0.5, truth.shape), truth, np.arange(n)


def values(estimates):
    assert all(each.low <= each.value <= each.high for each in estimates.values())
    return [each.value for each in estimates.values()]


def test_class_metrics_equal_scikit_learns():
    scores, truth, groups = noisy("classes")
    pair = truth.argmax(1), scores.argmax(1)
    assert values(stats.metrics("classes", scores, truth, groups)) == pytest.approx(
        [
            reference.accuracy_score(*pair),
            reference.f1_score(*pair, average="macro"),
            reference.balanced_accuracy_score(*pair),
        ]
    )
    found = [
        (each.precision.value, each.recall.value, each.f1.value, each.documents)
        for each in stats.label_scores("classes", scores, truth, groups)
    ]
    by_class = reference.precision_recall_fscore_support(*pair, average=None)
    assert np.allclose(found, np.transpose(by_class))
    assert (stats.confusion(*pair, 4) == reference.confusion_matrix(*pair)).all()


def test_metrics_of_several_labels_equal_scikit_learns():
    scores, truth, groups = noisy("multilabel")
    assert values(stats.metrics("multilabel", scores, truth, groups)) == pytest.approx(
        [
            reference.f1_score(truth, scores > 0, average="micro"),
            reference.f1_score(truth, scores > 0, average="macro"),
            reference.accuracy_score(truth, scores > 0),
        ]
    )


def test_number_metrics_equal_scikit_learns_far_from_zero():
    rng = np.random.default_rng(0)
    truth = 1e9 + rng.normal(size=(300, 1))
    scores = truth + rng.normal(0.2, 0.5, truth.shape)
    assert values(stats.metrics("number", scores, truth, np.arange(300))) == pytest.approx(
        [
            reference.r2_score(truth, scores),
            reference.mean_absolute_error(truth, scores),
            reference.root_mean_squared_error(truth, scores),
        ]
    )


def accuracy(right, groups):
    truth = np.tile([1.0, 0.0], (len(right), 1))
    return stats.metrics("classes", np.c_[right, ~right] * 1.0, truth, groups)["accuracy"]


def test_intervals_cover_the_truth_when_whole_groups_rise_and_fall():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(12), 100)
    covered = np.zeros(2)
    for _trial in range(200):
        right = rng.random(1200) < rng.beta(3, 1, 12)[groups]
        both = accuracy(right, groups), accuracy(right, np.arange(1200))
        covered += [each.low <= 0.75 <= each.high for each in both]
    assert 0.9 <= covered[0] / 200 < 1
    assert covered[1] / 200 < 0.5


def test_independent_documents_get_the_textbook_width():
    found = accuracy(np.random.default_rng(0).random(10_000) < 0.8, np.arange(10_000))
    assert found.high - found.low == pytest.approx(2 * 1.96 * 0.004, rel=0.1)


def test_all_right_is_not_certainty():
    right = np.ones(60, bool)
    assert accuracy(right, np.arange(60)).low == pytest.approx(0.937, abs=0.002)
    assert accuracy(right, np.arange(60) // 10).low < 0.6


def test_margins():
    scores = np.array([[3.0, 1.0, -2.0], [3.0, 1.0, -2.0], [np.nan] * 3])
    truth = np.eye(3)[[0, 2, 1]]
    np.testing.assert_equal(stats.label_margins("classes", scores, truth), [1, -2.5, np.nan])
    np.testing.assert_equal(stats.label_margins("multilabel", scores, truth), [-1, -3, np.nan])
    np.testing.assert_equal(stats.prediction_margins("classes", scores), [1, 1, np.nan])
    np.testing.assert_equal(stats.prediction_margins("multilabel", scores), [1, 1, np.nan])
    assert stats.hinge(np.array([3.0, 0.5, -1.0]), 2).tolist() == [0, 1.5, 3]


def test_roc_with_ties():
    scores, truth, _groups = noisy("multilabel")
    tied, positive = scores[:, 0].round(1), truth[:, 0] == 1
    assert stats.roc(tied, positive).area == pytest.approx(reference.roc_auc_score(positive, tied))
    assert stats.roc(tied, np.zeros(len(tied), bool)) is None


def test_coverage_and_reliability():
    curve = stats.coverage(np.array([1.0, 3.0, 1.0, 2.0]), np.array([False, True, True, True]))
    assert np.c_[curve.thresholds, curve.share, curve.accuracy].tolist() == [
        [3, 0.25, 1],
        [2, 0.5, 1],
        [1, 1, 0.75],
    ]
    bins = stats.reliability(np.array([0.25, 0.25, 1.0, 0.9]), np.array([True, False, True, True]))
    assert bins.observed.tolist() == [0.5, 1]
    assert bins.error == pytest.approx(0.15)
