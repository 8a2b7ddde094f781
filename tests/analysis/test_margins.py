"""Margins: exact explanations, the review queue, and corrections that last."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.analysis.checks import margins, reasons, review
from engine.analysis.documents.predictions import for_own_rows
from engine.analysis.edits import Edits
from engine.analysis.storage import topics_file
from engine.analysis.storage.store import count, result_of
from engine.analysis.verdict import percent, rounded
from engine.base.messages import no_progress
from engine.charts.margins import margin_distribution, waterfall
from engine.corpus.columns import Columns
from engine.corpus.corrections import Correction, corrected
from engine.corpus.labels import as_labels
from engine.corpus.reading import Reading
from engine.fitting.settings import Settings
from engine.sharing.labelled import blank_rows, labelled_table
from engine.statistics.classification import label_margins
from tests.analysis.making import SMALL_CSV, finished, received, settled

WIKIPEDIA = SMALL_CSV.with_name("wikipedia_vital.parquet")
SUBJECTS = 4


@pytest.fixture(scope="module")
def articles():
    """800 real articles in four subjects, with 5% of `noisy` flipped, and the first repeated."""
    frame, rng = pd.read_parquet(WIKIPEDIA), np.random.default_rng(0)
    subjects = frame.category.value_counts().index[:SUBJECTS].tolist()
    frame = frame[frame.category.isin(subjects)].sample(800, random_state=0)
    codes = frame.category.map(subjects.index).to_numpy()
    flipped = rng.permutation(800) < 40
    noisy = (codes + flipped * rng.integers(1, SUBJECTS, 800)) % SUBJECTS
    frame = frame[["text", "category"]].assign(
        noisy=np.array(subjects)[noisy],
        flipped=flipped,
        shuffled=rng.permutation(frame.category.tolist()),
        number=codes + rng.normal(0, 0.3, 800),
        several=frame.category + np.where(codes < 2, ";first", ";second"),
    )
    return pd.concat([frame, frame[:1]], ignore_index=True)


def fitted(space, frame, label, **settings):
    record = received(space, frame.to_csv(index=False).encode())
    training = Settings(model="medlda", n_topics=12, iterations=20, chains=1, **settings)
    space.revise(record, training=training, columns=Columns(text=("text",), label=label))
    record = settled(space, space.train(space.open(record.token)))
    return record, space.analysis(record), finished(lambda: space.evaluation(record))


@pytest.fixture(scope="module")
def noisy(shared_space, articles):
    return fitted(shared_space, articles, "noisy")


def test_flipped_labels_make_up_most_of_the_top_of_the_queue(noisy, articles):
    _record, analysis, evaluation = noisy
    top = review.likely_wrong(analysis, evaluation)[:40]
    assert articles.flipped.to_numpy()[top].mean() > 0.6


@pytest.mark.parametrize(
    ("label", "refine"), [("noisy", True), ("noisy", False), ("number", True), ("several", True)]
)
def test_waterfalls_sum_to_the_scores_also_after_merging(shared_space, articles, label, refine):
    _record, whole, evaluation = fitted(shared_space, articles, label, refine=refine)
    merged = replace(whole, edits=Edits().merged(2, 5).merged(2, 9).hiding(1))
    scores = for_own_rows(whole, evaluation).scores
    for row in range(0, 800, 97):
        rival = reasons.best_rival(scores[row], 0) if label == "noisy" else None
        expected = scores[row, 0] if rival is None else (scores[row, 0] - scores[row, rival]) / 2
        case = reasons.row_case(whole, evaluation, row)
        assert case.held_out and case.scores == pytest.approx(scores[row], abs=1e-4)
        apart, together = (reasons.reasons_for(a, case, 0, rival) for a in (whole, merged))
        assert together.topics[1] == pytest.approx(apart.topics[[1, 4, 8]].sum())
        by_word = apart.baseline + apart.words.sum() + apart.unworded
        assert by_word == pytest.approx(expected, abs=1e-4)
        for analysis, found in ((whole, apart), (merged, together)):
            steps = reasons.waterfall_steps(analysis, found)
            amounts = [step.amount for step in steps]
            bars = waterfall([step.name for step in steps], amounts, "", ("", "")).data[0]
            assert bars["base"][-2] + bars["x"][-2] == pytest.approx(expected, abs=1e-4)
        assert 1 not in [step.topic for step in steps]


def test_a_long_row_is_explained_over_all_its_passages(shared_space, articles):
    books = articles.groupby(["category", articles.index % 10]).text.agg("\n\n".join).reset_index()
    _record, analysis, evaluation = fitted(shared_space, books[["text", "category"]], "category")
    case = reasons.row_case(analysis, evaluation, 3)
    assert len(case.passages) > 1
    found, scores = (
        reasons.reasons_for(analysis, case, 2),
        for_own_rows(analysis, evaluation).scores,
    )
    assert found.baseline + found.topics.sum() == pytest.approx(scores[3, 2], abs=1e-4)
    assert review.confusion_of(analysis, evaluation).sum() == 40


def test_the_verdict_counts_right_answers_and_spots_a_useless_label(shared_space, noisy, articles):
    _record, analysis, evaluation = noisy
    right = (label_margins("classes", evaluation.scores, evaluation.labels.values) > 0).sum()
    verdict = margins.margins_verdict(analysis, evaluation)
    assert f"right on {right} of {evaluation.scored.sum()} documents" in verdict.answer
    assert "guessing" not in verdict.advice
    useless = margins.margins_verdict(*fitted(shared_space, articles, "shuffled")[1:])
    assert not useless.good and "not clearly better than guessing" in useless.advice


def test_the_threshold_and_the_histogram_agree_with_a_plain_count(noisy):
    evaluation = noisy[2]
    found = margins.threshold_for(evaluation, 0.92)
    above = evaluation.prediction_margins >= found.margin
    assert found.documents == above.sum() < evaluation.scored.sum()
    assert 0.92 <= found.accuracy == pytest.approx((evaluation.margins[above] > 0).mean())
    assert margins.threshold_for(evaluation, 1.01) is None
    wrong, right = margin_distribution(margins.margins_of_label(evaluation, None), 1).data[:2]
    assert wrong["y"].sum() == (evaluation.margins < 0).sum()
    assert right["y"].sum() == (evaluation.margins >= 0).sum()


def test_the_hinge_loss_bounds_the_training_error(noisy):
    _steps, error, bound = margins.error_bound(noisy[1])
    assert (error <= bound).all() and bound[-1] < 1


@pytest.mark.parametrize("label", ["category", "several", "number"])
def test_the_table_comes_back_with_only_its_blank_labels_predicted(space, articles, label):
    frame = articles[:300].assign(text=lambda frame: frame.text.mask(frame.index == 3, "the"))
    blank = frame.index % 3 == 0
    given = frame[[label, "text"]].assign(**{label: frame[label].mask(blank)})
    record, analysis, evaluation = fitted(space, given, label)
    assert blank_rows(analysis.dataset) == 99
    decision = "2.5" if label == "number" else frame.category[1]
    space.edit(record, lambda edits: review.correcting(analysis, edits, 6, (decision,)))
    table = labelled_table(space.analysis(space.open(record.token)), evaluation).to_pandas()

    added = [f"{label}_{part}" for part in ("filled", "origin", "probability", "margin")]
    assert list(table) == [label, *added, "text"]
    filled, origin, probability = (table[name] for name in added[:3])
    assert filled[~blank].equals(table[label][~blank]) and set(origin[~blank]) == {"given"}
    assert (filled[6], origin[6]) == (decision, "reviewed") and table.loc[3, added].isna().all()
    predicted = origin == "predicted"
    assert predicted.sum() == 98 and table[label][predicted].isna().all()
    assert probability.notna().equals(predicted & (label == "category"))
    truth, said = frame[label][predicted], filled[predicted]
    if label == "number":
        assert np.corrcoef(truth, said.astype(float))[0, 1] > 0.5
    else:
        right = [
            set(a.split(";")) == set(str(b).split("; ")) for a, b in zip(truth, said, strict=True)
        ]
        assert np.mean(right) > 0.6


def test_corrections_are_learned_and_survive_saving(space, articles):
    record, analysis, evaluation = fitted(space, articles, "noisy")
    worst = int(review.likely_wrong(analysis, evaluation)[0])
    names = analysis.dataset.row_labels.names
    other = next(name for name in names if name != articles.noisy[0])
    wanted = {worst: (articles.category[worst],), 0: (other,), 5: ()}
    for row, label in (*wanted.items(), (7, (other,)), (7, None)):
        space.edit(record, lambda edits, r=row, to=label: review.correcting(analysis, edits, r, to))
    record = space.open(record.token)
    analysis = space.analysis(record)
    wanted[800] = wanted[0]  # its repeat
    assert review.pending(analysis) == wanted

    plan = review.corrected_plan(analysis, result_of(record).plan)
    retrained, saved = settled(space, space.train(record, plan)), io.BytesIO()
    finished(lambda: space.evaluation(retrained))
    topics_file.write(space.store, retrained, saved)
    reopened = space.receive([("saved.topics", saved)])
    after, evaluation = space.analysis(reopened), space.evaluation(reopened)
    labels = after.dataset.row_labels
    assert {row: review.label_of(labels, labels.values[row]) for row in wanted} == wanted
    document = after.dataset.row_weights[[0]].indices[0]
    assert review.label_of(labels, evaluation.labels.values[document]) == (other,)
    assert after.dataset.reading.table["noisy"].to_pylist() == articles.noisy.tolist()
    assert not review.pending(after) and 0 not in review.likely_wrong(after, evaluation)

    # They belong to one column of one table.
    reading, chosen = after.dataset.reading, after.choices
    elsewhere = [
        (reading, replace(chosen, columns=Columns(text=("text",), label="category"))),
        (Reading(reading.table.slice(1)), chosen),
    ]
    for table, choices in elsewhere:
        untouched = count(table, replace(choices, corrections=()), no_progress).row_labels
        assert (count(table, choices, no_progress).row_labels.values == untouched.values).all()


@pytest.mark.parametrize(
    ("given", "label", "expected"),
    [
        ([1.5, 2.5, 4.0], ("-3.25",), [-3.25]),
        ([["a"], ["b"], ["a", "c"]], ("b", "c"), [0, 1, 1]),
        (["a", "b", "a", "b"], ("gone",), [np.nan, np.nan]),
    ],
)
def test_each_kind_of_label_can_be_corrected(given, label, expected):
    values = corrected(as_labels(given), (Correction(0, label, 0),)).values
    np.testing.assert_array_equal(values[0], expected)


def test_numbers_are_rounded_without_an_exponent():
    assert [rounded(value) for value in (123456.0, 0.00012345, -2.0)] == [
        "123000",
        "0.000123",
        "-2",
    ]


def test_a_percentage_never_rounds_to_all_or_nothing():
    assert [percent(share) for share in (0, 0.001, 0.714, 0.998, 1)] == [
        "0%", "1%", "71%", "99%", "100%",
    ]  # fmt: skip
