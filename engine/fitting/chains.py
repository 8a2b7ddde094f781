"""Runs the chains of LDA or MedLDA in rounds of short tasks, and makes one result of them."""

from collections.abc import Iterator
from dataclasses import replace

from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import message
from engine.corpus.counts import Corpus
from engine.fitting.outcome import Outcome, assemble, glimpse
from engine.fitting.posing import pose, warm_weights
from engine.fitting.run import Run, map_here
from engine.fitting.schedule import Schedule, round_length
from engine.fitting.settings import Settings
from engine.models.chain import Chain, posterior_mean
from engine.models.history import History
from engine.models.problem import Problem
from engine.models.result import TopicModel
from engine.models.supervisor import Supervisor


def sample(
    corpus: Corpus,
    settings: Settings,
    run: Run,
    supervisor: Supervisor | None = None,
    start: TopicModel | None = None,
    word_map: Ints | None = None,
) -> TopicModel:
    """Fit from the beginning. See `pose` for the settings that must have been resolved.

    With `start`, tokens begin in that model's topics, which keep their order. `word_map` gives
    each word's number in its vocabulary, or -1.
    """
    run.report(message("Placing the words in their first topics"), 0)
    like = None
    if start is not None:
        like = warm_weights(start, word_map, corpus.n_words, int(settings.n_topics or 0))
    problem = pose(corpus, settings, supervisor, like)
    same_topics = start is not None and start.n_topics == problem.n_topics
    if start and same_topics and problem.learn_priors and start.alpha is not None and start.beta:
        problem = replace(problem, alpha=start.alpha, beta=start.beta)
    chains = run.map(_begin, problem, [(number, like) for number in range(settings.chains or 1)])
    schedule = Schedule.of(settings.iterations, problem)
    chains = _run_rounds(corpus, problem, chains, schedule, run)
    chains.sort(key=_late_likelihood, reverse=True)
    return _finish(corpus, settings, problem, chains, schedule, keep_order=same_topics)


def resume(
    model: TopicModel,
    corpus: Corpus,
    settings: Settings,
    sweeps: int,
    run: Run,
    supervisor: Supervisor | None = None,
) -> TopicModel:
    """Take every chain of `model` further. Topics keep their order, and traces grow."""
    settings = replace(settings, n_topics=model.n_topics, iterations=sweeps)  # checks the range
    like = (
        warm_weights(model, None, corpus.n_words, model.n_topics) if settings.seed_words else None
    )
    problem = pose(corpus, settings, supervisor, like)
    lengths = {len(state.topics) for state in model.states}
    shape = len(model.doc_topic), model.topic_word.shape[1]
    if lengths != {len(problem.tokens)} or shape != corpus.counts.shape:
        raise TopicscopeError("This fit cannot be continued on these documents. Train a new one.")
    chains = [Chain(problem, number, state) for number, state in enumerate(model.states)]
    for chain, trace in zip(chains, model.traces, strict=True):
        chain.history = History.resumed(trace, model.replay)
    schedule = Schedule.of(chains[0].sweeps + sweeps, problem)
    if schedule.burn_in < chains[0].sweeps:  # too few new sweeps to do without the old ones
        schedule.burn_in = model.traces[0].burn_in
        chains[0].inherit(problem, model)
    chains = _run_rounds(corpus, problem, chains, schedule, run)
    return _finish(corpus, settings, problem, chains, schedule, keep_order=True)


def _begin(problem: Problem, task: tuple[int, Floats | None]) -> Chain:
    return Chain.begin(problem, *task)


def _advance(problem: Problem, task: tuple[Chain, int, int]) -> Chain:
    chain, until, every = task
    chain.advance(problem, until, every)
    return chain


def _run_rounds(
    corpus: Corpus, problem: Problem, chains: list[Chain], schedule: Schedule, run: Run
) -> list[Chain]:
    """At least one sweep, and then until the schedule ends or the user stops it."""
    length, sweeps = round_length(problem), chains[0].sweeps
    first, until = sweeps, sweeps + 1
    while True:
        for chain in chains:
            chain.burn_in = schedule.burn_in
        if problem.threads == 1:
            chains = run.map(
                _advance, problem, [(chain, until, schedule.every) for chain in chains]
            )
        else:  # tasks never submit tasks, so the coordinator itself hands out each sweep's blocks
            for chain in chains:
                chain.advance(problem, until, schedule.every, map_here)
        sweeps, histories = until, [chain.history for chain in chains]
        schedule.review(sweeps, histories)
        run.report(*schedule.progress(first, sweeps))
        if run.watched:
            run.glimpse = glimpse(corpus, histories, chains[0].word_topic)
        if sweeps == schedule.last or run.stopped:
            break
        until = min(sweeps + length, schedule.next_review(sweeps))
    run.report(message("Putting the result together"), 1)
    for chain in chains:
        chain.burn_in = schedule.burn_in
        chain.conclude(problem)
    return chains


def _late_likelihood(chain: Chain) -> float:
    steps, values = chain.history.curve()
    return float(values[steps > chain.burn_in].mean())


def _finish(
    corpus: Corpus,
    settings: Settings,
    problem: Problem,
    chains: list[Chain],
    schedule: Schedule,
    *,
    keep_order: bool,
) -> TopicModel:
    model, orders = assemble(
        "medlda" if problem.supervisor else "lda",
        corpus,
        _outcomes(chains),
        stopped=chains[0].sweeps != schedule.last,
        keep_order=keep_order,
    )
    states = tuple(map(Chain.state, chains, orders, strict=True))
    return replace(
        model,
        alpha=states[0].alpha,
        beta=states[0].beta,
        damped=settings.weighting == "damped",
        states=states,
    )


def _outcomes(chains: list[Chain]) -> Iterator[Outcome]:
    for chain in chains:
        doc_counts, word_counts = chain.take_mean_counts()
        sizes = doc_counts.sum(axis=0, dtype=float)
        yield Outcome(
            topic_word=posterior_mean(word_counts, chain.beta),
            doc_topic=posterior_mean(doc_counts, chain.alpha),
            topic_shares=sizes / sizes.sum(),
            history=chain.history,
            burn_in=chain.burn_in,
        )
