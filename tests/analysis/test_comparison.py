import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine import fit_lda, fit_medlda
from engine.analysis.checks.alignment import align
from engine.analysis.checks.comparison import Comparison, comparison_of, comparison_verdict
from engine.analysis.checks.margins import baselines_of
from engine.analysis.checks.topic_counts import search_verdict, topic_search_of, train_with
from engine.analysis.edits import Edits
from engine.analysis.storage.shelf import Memory
from engine.analysis.storage.store import TOPIC_SEARCH
from engine.analysis.workspace import plan_of
from engine.charts.comparison import splitting
from engine.cli import main
from engine.fitting.comparison import Entrant, measure_methods
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.topic_count import TopicSearch
from engine.fitting.validation import hold_out
from engine.statistics.intervals import Estimate
from tests.analysis.making import finished, received, settled, trained
from tests.fitting.topical import topical_corpus


def planted_csv(n_topics=4, prefix="q", labelled=False):
    corpus, _topics, shares = topical_corpus(n_topics, n_documents=200)
    words = np.array(
        [prefix + "".join("bcdfghjkmn"[int(d)] for d in f"{w:03}") for w in range(300)]
    )
    table = pd.DataFrame({"text": [" ".join(words.repeat(row)) for row in corpus.counts.toarray()]})
    if labelled:
        table["category"] = np.array(list("abcd"))[shares.argmax(axis=1)]
    return table.to_csv(index=False).encode()


def test_models_find_planted_topics_and_guessing_has_the_perplexity_of_word_frequencies():
    corpus = topical_corpus(4)[0]
    holdout, shown = hold_out(corpus), fit_lda(corpus, n_topics=4, iterations=80, chains=2)
    plsa, lda, lsa, guessing = measure_methods(corpus, holdout, shown, None, Settings(), Run())
    frequencies = corpus.counts[holdout.training].sum(axis=0)
    chances = 0.999 * frequencies / frequencies.sum() + 0.001 / corpus.n_words
    hidden = holdout.completion.hidden.sum(axis=0)
    assert guessing.perplexity == pytest.approx(
        np.exp(-hidden @ np.log(chances) / hidden.sum()), 1e-4
    )
    assert lsa.perplexity is None
    for entrant in (plsa, lda):
        assert entrant.perplexity < 0.6 * guessing.perplexity
        assert entrant.matches.similarity.min() > 0.9
        for own, words in zip(shown.topic_word, entrant.matches.top_words, strict=True):
            assert own.argmax() in words


def test_label_scores_are_those_that_margins_shows(space):
    record = trained(space, planted_csv(labelled=True), model="medlda", n_topics=4, iterations=20)
    evaluation = finished(lambda: space.evaluation(record))
    finished(lambda: comparison_of(space, record))
    space.store.shelf.memory = Memory()  # as after a restart
    found = comparison_of(space, record)
    assert [e.method for e in found.entrants] == ["lda", "plsa", "medlda", "lsa", "svm", "majority"]
    assert found.of("medlda").metrics == evaluation.metrics
    for baseline in baselines_of(space, record, evaluation).scored:  # no job: they are there
        assert found.of(baseline.name).metrics == baseline.metrics
    assert found.score("plsa").value > 0.8 > 0.4 > found.score("majority").value
    assert comparison_verdict(space.analysis(record), found).good


def test_without_a_label_there_is_no_medlda(space):
    record = trained(space, planted_csv(), n_topics=4)
    found = finished(lambda: comparison_of(space, record))
    assert [e.method for e in found.entrants] == ["lda", "plsa", "lsa", "majority"]


@pytest.mark.parametrize(
    ("perplexities", "accuracies", "answer", "advice", "good"),
    [
        ((510, 500, 900), None, "LDA predicts unseen text best, with 44% less", "Keep LDA:", True),
        ((495, 500, 900), None, "PLSA predicts unseen text best", "Keep LDA:", True),
        (
            (400, 500, 900),
            None,
            "PLSA predicts unseen text best",
            "try PLSA in place of LDA",
            False,
        ),
        ((950, 890, 900), None, "No model predicts", "with care", False),
        (
            (510, 500, 900),
            (0.6, 0.8, 0.81),
            "level with the best, Linear SVM",
            "train MedLDA",
            True,
        ),
        ((510, 500, 900), (0.7, 0.71, 0.6), "leads LDA, but that may be luck", "Keep LDA:", True),
        ((510, 500, 900), (0.7, 0.7, 0.9), "ahead of MedLDA", "Keep LDA:", True),
        ((510, 500, 900), (0.5, 0.51, 0.5), "better than guessing", "Keep LDA:", True),
    ],
)
def test_the_verdict(lda_analysis, perplexities, accuracies, answer, advice, good):
    text = dict(zip(("plsa", "lda", "majority"), perplexities, strict=True))
    labels = dict(zip(("lda", "medlda", "svm"), accuracies or (), strict=False))
    entrants = []
    for method in text | labels:
        score = labels.get(method, 0.5)
        metrics = {"accuracy": Estimate(score, score - 0.02, score + 0.02)}
        entrants.append(Entrant(method, 1, text.get(method), metrics=metrics))
    found = Comparison(tuple(entrants), 100, accuracies and "classes")
    verdict = comparison_verdict(lda_analysis, found)
    assert answer in verdict.answer
    assert advice in verdict.advice
    assert verdict.good == good


def test_alignment_goes_by_words_and_not_by_their_ids(lda_analysis):
    dataset, model = lda_analysis.dataset, lda_analysis.model
    corpus = replace(dataset.corpus, vocabulary=dataset.corpus.vocabulary[::-1])
    turned = replace(
        lda_analysis,
        dataset=replace(dataset, corpus=corpus),
        model=replace(model, topic_word=np.roll(model.topic_word, 1, axis=0)[:, ::-1]),
        key="turned",
    )
    for pair in align(lda_analysis, turned).pairs:
        assert pair.there.number == pair.here.number % model.n_topics + 1
        assert pair.similarity == pytest.approx(1, abs=1e-4)


def test_one_shared_word_does_not_make_topics_alike(lda_analysis):
    dataset, kept = lda_analysis.dataset, lda_analysis.topics[0].words[0]
    words = tuple(word if word == kept else f"{word}?" for word in dataset.corpus.vocabulary)
    dataset = replace(dataset, corpus=replace(dataset.corpus, vocabulary=words))
    found = align(lda_analysis, replace(lda_analysis, dataset=dataset, key="foreign"))
    assert found.similarities.max() < 0.1
    assert len(found.pairs) == 2 * len(lda_analysis.topics)
    assert not found.verdict.good


def test_alignment_follows_the_other_analysis_s_merges(lda_analysis):
    assert len(align(lda_analysis, lda_analysis).pairs) == 8
    pairs = align(lda_analysis, replace(lda_analysis, edits=Edits().merged(1, 2))).pairs
    assert [pair.here.number for pair in pairs if pair.there is None] in ([1], [2])


def test_auto_keeps_its_reason_and_any_other_number_is_a_click_away(space):
    record = trained(space, planted_csv(), n_topics="auto")
    analysis, search = space.analysis(record), topic_search_of(space, record)
    assert isinstance(search, TopicSearch)
    assert analysis.model.n_topics == search.recommended == 4
    assert search_verdict(analysis, search).good
    dots = splitting(search.trials, analysis.dataset.corpus.vocabulary, 4).data[
        -len(search.trials) :
    ]
    assert [len(set(each.y)) for each in dots] == [trial.n_topics for trial in search.trials]
    other = space.analysis(settled(space, train_with(space, record, 7)))
    assert other.model.n_topics == 7
    assert not search_verdict(other, search).good


def test_a_stopped_search_still_gives_topics_and_is_not_kept(space):
    record, run = received(space, planted_csv()), Run()
    run.stop()
    plan = plan_of(record).choosing(training=Settings(n_topics="auto"))
    record = space.store.finish(record, space.store.fit(record, plan, run))
    model = space.analysis(record).model
    assert model.stopped
    assert model.traces[0].steps[-1] == 50
    assert not space.has_derived(record, TOPIC_SEARCH)


def test_auto_from_python():
    corpus, _topics, shares = topical_corpus(4, n_documents=200)
    assert fit_lda(corpus, n_topics="auto", iterations=5).n_topics == 4
    three_classes = shares.argmax(axis=1) % 3
    assert fit_medlda(corpus, three_classes, n_topics="auto", iterations=5).n_topics == 6


def test_the_command_says_why(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TOPICSCOPE_HOME", str(tmp_path / "home"))
    (tmp_path / "in.csv").write_bytes(planted_csv())
    command = [
        "fit",
        str(tmp_path / "in.csv"),
        "--out",
        str(tmp_path / "x.topics"),
        "--topics",
        "auto",
    ]
    main([*command, "--iterations", "20", "--json"])
    facts = json.loads(capsys.readouterr().out)
    assert len(facts["topics"]) == facts["topic_search"]["recommended"] == 4
    main([*command, "--iterations", "20"])
    assert facts["topic_search"]["why"] in capsys.readouterr().out
