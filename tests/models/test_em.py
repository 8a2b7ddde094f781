import numpy as np
import pytest
from scipy import sparse

from engine.models import em
from engine.models.plsa import Problem, Restart
from engine.models.tempering import COOLING, Schedule
from engine.models.vectors import pad_columns


def obvious_step(counts, theta, phi, power):
    """Tempered EM with the whole posterior in memory."""
    posterior = (theta[:, None, :] * phi[None, :, :]) ** power
    expected = counts[:, :, None] * posterior / posterior.sum(axis=2, keepdims=True)
    by_document, by_word = expected.sum(axis=1) + 1e-30, expected.sum(axis=0)
    return by_document / by_document.sum(axis=1, keepdims=True), by_word / by_word.sum(axis=0)


@pytest.mark.parametrize("n_topics", [2, 16, 17, 50])
@pytest.mark.parametrize(("power", "parts"), [(1.0, 1), (0.8, 1), (1.0, 3), (0.8, 40)])
@pytest.mark.parametrize("by_word", [False, True])
def test_the_kernel_equals_its_obvious_twin(n_topics, power, parts, by_word):
    rng = np.random.default_rng(n_topics)
    density = np.linspace(0, 1, 25)[:, None]  # from an empty document to one with every word
    counts = rng.uniform(0.1, 5, (25, 37)) * (rng.random((25, 37)) < density)
    entries = em.Entries.of(sparse.csr_array(counts), by_word=by_word)
    problem = Problem(n_topics, 10, parts, np.zeros(37, bool), entries)
    restart = Restart(problem, (0, 0)).advance(problem, 2)
    restart.power = power
    theta, phi = restart.doc_topic(), restart.topic_word().T

    restart.advance(problem, 1)

    next_theta, next_phi = obvious_step(counts, theta, phi, power)
    assert restart.doc_topic() == pytest.approx(next_theta, rel=1e-4, abs=1e-9)
    assert restart.topic_word() == pytest.approx(next_phi.T, rel=1e-4, abs=1e-9)
    likelihood = (counts * np.log(theta @ phi.T)).sum() / counts.sum()
    assert restart.history.series["log_likelihood"][-1] == pytest.approx(likelihood, rel=1e-5)
    assert not restart.phi[:, n_topics:].any()
    assert not restart.theta[:, n_topics:].any()


@pytest.mark.parametrize("by_word", [False, True])
def test_long_runs_give_the_obvious_likelihood_and_sums(by_word):
    rng = np.random.default_rng(0)
    counts = rng.poisson(1, (1500, 1700)) * (rng.random((1500, 1)) < 0.9)
    theta, phi = rng.dirichlet(np.ones(5), 1500), rng.dirichlet(np.ones(1700), 5).T
    entries = em.Entries.of(sparse.csr_array(counts), by_word=by_word)
    tables, chances = (pad_columns(theta), pad_columns(phi)), theta @ phi.T
    likelihood = (counts * np.log(chances + 1e-4)).sum()
    assert em.log_likelihood(entries, *tables, 1e-4) == pytest.approx(likelihood, rel=1e-6)
    sums = em.expect_documents(entries, *tables)[:, :5]
    np.testing.assert_allclose(sums, counts / chances @ phi, rtol=1e-4)


def test_no_product_of_probabilities_becomes_denormal():
    entries = em.Entries.of(sparse.csr_array(np.kron(np.eye(4), np.ones((3, 5)))))
    problem = Problem(4, 200, 1, np.zeros(20, bool), entries)
    restart = Restart(problem, (0, 0)).advance(problem, 200)
    smallest = float(restart.theta[:, :4].min()) * float(restart.phi[:, :4].min())
    assert np.finfo(np.float32).tiny < smallest < 1e-25


def follow(score_at, likeness_at=lambda _power: 0.3):
    schedule = Schedule(budget=1000)
    while not schedule.finished:
        if schedule.ends_stage(score_at(schedule.power)):
            schedule.judge_stage(likeness_at(schedule.power))
    return schedule


@pytest.mark.parametrize("best", [1, COOLING**2, COOLING**6])
def test_the_schedule_finds_the_best_power(best):
    assert follow(lambda b: -7 - abs(b - best)).best_power == pytest.approx(best)


def test_the_schedule_looks_past_a_first_step_that_does_not_help():
    scores = [-7, -7.1, -6.9, -6.8, -6.85]
    schedule = follow(lambda b: scores[round(np.log(b) / np.log(COOLING))])
    assert schedule.best_power == pytest.approx(COOLING**3)


def test_the_schedule_never_settles_on_topics_that_are_all_the_same():
    assert follow(lambda b: -7 - b, lambda b: 1.5 - b).best_power == pytest.approx(COOLING**4)
