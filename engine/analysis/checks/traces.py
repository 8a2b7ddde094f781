"""Whether each chain has settled and, separately, which topics the chains agree on."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.storage.register import Record
from engine.analysis.verdict import Verdict, percent
from engine.analysis.workspace import Workspace
from engine.base import limits
from engine.base.arrays import Floats, Ints
from engine.base.messages import _, plural
from engine.fitting.jobs import Job
from engine.fitting.kinds import KINDS
from engine.fitting.run import Run
from engine.fitting.schedule import curve_to_settle
from engine.fitting.train import training_labels
from engine.fitting.validation import Validation, validate
from engine.models.result import TopicModel
from engine.statistics import convergence
from engine.statistics.distinctness import STABLE, twin_similarity

TOO_MANY = 1 / 3  # of the topics, if they are unstable or twins
MUCH_ALIKE = 0.75  # tempering alone takes distinct topics to about 0.7
NEARLY_EMPTY = 0.02  # of an average topic's size
FEWEST_MORE_SWEEPS = 200
LEVEL_PERPLEXITY = 0.02  # a gain below this, over the second half of a fit, is none to speak of


def settled_chains(model: TopicModel) -> list[bool]:
    fits = [Curve(t.steps, t.series["log_likelihood"], t.burn_in) for t in model.traces]
    if not model.is_sampled:
        return [convergence.em_has_settled(fit.kept) for fit in fits]
    to_settle = partial(curve_to_settle, supervised=KINDS[model.kind].learns_labels)
    steps, mean = fits[0].steps, to_settle(np.mean([fit.values for fit in fits], axis=0))
    # If together they were level when burn-in ended, none is called back for a little wandering.
    burnt = steps <= fits[0].burn_in
    allowed = convergence.SETTLED_DRIFT * (1 + convergence.has_settled(mean[burnt], steps[burnt]))
    return [convergence.remaining_drift(to_settle(fit.values), steps) <= allowed for fit in fits]


def agreement(analysis: Analysis) -> Floats | None:
    """(other chains, topics): how closely each found each topic. None with a single chain."""
    model = analysis.model
    if len(model.traces) < 2:
        return None
    sizes = np.maximum(model.topic_shares, 1e-12)
    similarities = np.array([trace.similarity for trace in model.traces[1:]])
    return analysis.merge(similarities * sizes) / analysis.merge(sizes)


def is_empty(analysis: Analysis, topic: Topic) -> bool:
    return topic.share < NEARLY_EMPTY / analysis.model.n_topics


def unstable_topics(analysis: Analysis) -> list[Topic]:
    """Those that other chains did not find, and empty ones, which look alike in every chain."""
    by_chain = agreement(analysis)
    if by_chain is None:
        return []
    mean = by_chain.mean(axis=0)
    return [t for t in analysis.topics if mean[t.column] < STABLE or is_empty(analysis, t)]


def _twins(analysis: Analysis) -> int:
    """Given too many topics, PLSA makes copies, which come back and so pass for stable."""
    likeness = analysis.remembered("twins", lambda: twin_similarity(analysis.topic_word))
    return int((likeness >= MUCH_ALIKE).sum())


def more_sweeps(model: TopicModel) -> int:
    """As many again, since a chain's gains come ever more slowly."""
    done = int(model.traces[0].steps[-1])
    return max(min(max(done, FEWEST_MORE_SWEEPS), limits.MAX_ITERATIONS - done), 0)


def traces_verdict(analysis: Analysis) -> Verdict:
    settled = settled_chains(analysis.model)
    answer = _settling_in_words(analysis.model, settled)
    if not all(settled):
        advice = _("Keep sampling before you rely on these topics.")
        if not analysis.model.is_sampled:
            advice = _("Train again until it settles, before you rely on these topics.")
        return Verdict(answer, advice, good=False)
    if len(settled) == 1:
        advice = _("One run cannot show which topics are luck. Train with several to find out.")
        return Verdict(answer, advice, good=True)
    total, unstable = len(analysis.topics), len(unstable_topics(analysis))
    twins = _twins(analysis)
    if twins > max(TOO_MANY * total, unstable, 2):
        advice = _(
            "But {twins} of {total} topics are much like another one. There are probably too many "
            "topics for these documents, so merge them or train with fewer.",
            twins=twins,
            total=total,
        )
        return Verdict(answer, advice, good=False)
    if not unstable:
        advice = _("Every topic comes back from other random starts, so none of them is luck.")
        return Verdict(answer, advice, good=True)
    if unstable > TOO_MANY * total:
        advice = _(
            "But {unstable} of {total} topics are unstable: other random starts do not find them. "
            "There are probably too many topics for these documents, so train with fewer.",
            unstable=unstable,
            total=total,
        )
        return Verdict(answer, advice, good=False)
    advice = plural(
        "{stable} of {total} topics come back from other random starts. Read the unstable one "
        "with caution.",
        "{stable} of {total} topics come back from other random starts. Read the {n} unstable "
        "ones with caution.",
        unstable,
        stable=total - unstable,
        total=total,
    )
    return Verdict(answer, advice, good=True)


def _settling_in_words(model: TopicModel, settled: list[bool]) -> str:
    steps = int(model.traces[0].steps[-1])
    if not model.is_sampled and all(settled):
        return _("Settled: after {steps:,} iterations the fit has stopped improving.", steps=steps)
    if not model.is_sampled:
        return _("Not yet: after {steps:,} iterations the fit was still improving.", steps=steps)
    if all(settled):
        return _(
            "Settled: after {steps:,} sweeps over the documents, every chain has stopped "
            "improving.",
            steps=steps,
        )
    if steps < convergence.LEAST_SWEEPS:
        return plural(
            "Not yet: {n} sweep over the documents is too few for the topics to settle.",
            "Not yet: {n} sweeps over the documents are too few for the topics to settle.",
            steps,
        )
    if not any(settled):
        return _(
            "Not yet: after {steps:,} sweeps over the documents, the fit is still moving.",
            steps=steps,
        )
    return plural(
        "Not yet: after {steps:,} sweeps over the documents, {n} of {total} chains is still "
        "moving.",
        "Not yet: after {steps:,} sweeps over the documents, {n} of {total} chains are still "
        "moving.",
        settled.count(False),
        steps=steps,
        total=len(settled),
    )


def validation_of(space: Workspace, record: Record) -> Validation | Job:
    """The held-out perplexity along a second fit."""
    analysis = space.analysis(record)
    dataset, model, settings = analysis.dataset, analysis.model, analysis.choices.training

    def work(run: Run) -> Any:  # None only if stopped, and then it is not kept
        labels = training_labels(dataset) if model.classifier else None
        return validate(dataset.corpus, settings, model, run, dataset.document_groups, labels)

    return space.derived(record, "validation", Validation, work)


def validation_in_words(found: Validation) -> str:
    values = found.held_out_perplexity
    halfway = values[np.searchsorted(found.steps, found.steps[-1] / 2)]
    gain, last = 1 - values[-1] / halfway, round(values[-1])
    if gain > LEVEL_PERPLEXITY:
        return _(
            "Perplexity ends at {last:,}. It still fell by {gain} in the second half of the fit.",
            last=last,
            gain=percent(gain, 1),
        )
    if values[-1] > (1 + LEVEL_PERPLEXITY) * values.min():
        return _(
            "Perplexity ends at {last:,}, above its best of {best:,}: the fit is learning "
            "details of its own documents that do not carry over.",
            last=last,
            best=round(values.min()),
        )
    return _("Perplexity ends at {last:,}, and was level in the second half of the fit.", last=last)


@dataclass(frozen=True, eq=False)
class Curve:
    """One quantity along one chain."""

    steps: Ints
    values: Floats
    burn_in: int

    @property
    def kept(self) -> Floats:
        return self.values[self.steps > self.burn_in]


def curves(analysis: Analysis, series: str, column: int = 0, task: int = 0) -> list[Curve]:
    """A series of every chain. One that goes by topic is for `column`, and η is for one task."""
    members = list(analysis.topics[column].members)
    found = []
    for trace in analysis.model.traces:
        values = trace.series[series]
        if series == "eta":
            sizes = np.maximum(analysis.model.topic_shares[members], 1e-12)
            values = np.average(values[:, task, members], axis=1, weights=sizes)
        elif values.ndim == 2:
            values = values[:, members].sum(axis=1)
        found.append(Curve(trace.steps, values, trace.burn_in))
    return found


@dataclass(frozen=True, eq=False)
class Mixing:
    """Of the draws after burn-in. None where they are too few, or do not vary."""

    draws: int  # of each chain
    r_hat: float | None  # across the chains
    own_r_hats: tuple[float | None, ...]  # each chain's first half against its second
    sample_sizes: tuple[float | None, ...]
    lags: Ints  # in sweeps
    autocorrelations: tuple[Floats, ...]


def mixing(chains: list[Curve]) -> Mixing:
    length = min(len(chain.kept) for chain in chains)
    draws = np.array([chain.kept[len(chain.kept) - length :] for chain in chains], float)
    correlations = tuple(convergence.autocorrelation(each, length // 2) for each in draws)
    spacing = int(np.median(np.diff(chains[0].steps[-length:]))) if length > 1 else 1
    return Mixing(
        length,
        convergence.r_hat(draws),
        tuple(map(convergence.r_hat, draws)),
        tuple(map(convergence.effective_sample_size, draws)),
        spacing * np.arange(len(correlations[0])),
        correlations,
    )


def replay_frames(analysis: Analysis, topics: list[Topic]) -> tuple[Floats, list[list[str]]]:
    """For each frame, these topics' shares and leading words."""
    replay, vocabulary = analysis.model.replay, analysis.dataset.corpus.vocabulary
    shares = analysis.merge(replay.shares)[:, [topic.column for topic in topics]]
    leaders = replay.top_words[:, [topic.members[0] for topic in topics], :6]
    return shares, [[" ".join(vocabulary[w] for w in ids) for ids in frame] for frame in leaders]
