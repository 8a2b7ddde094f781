"""One chain or restart that is scored on held-out documents after each of its tasks."""

from dataclasses import dataclass
from functools import partial

from scipy import sparse

from engine.base.arrays import Floats
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels
from engine.fitting import lda, medlda_settings, plsa, posing, schedule
from engine.fitting.settings import Settings
from engine.models import em_fold_in, fold_in
from engine.models.chain import Chain
from engine.models.plsa import Restart
from engine.models.result import Trace
from engine.models.tokens import whole_counts
from engine.statistics.perplexity import Completion


@dataclass(frozen=True)
class Look:
    step: int
    held_out_perplexity: float
    finished: bool
    training_perplexity: float | None = None
    tempering: float | None = None


class SamplerProbe:
    """LDA or MedLDA. Each look scores that sweep's topics alone, with no averaging."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        completion: Completion,
        labels: Labels | None,
        like: Trace,
    ) -> None:
        if settings.learns_labels:
            assert labels is not None
            settings = medlda_settings.resolve(settings, corpus, labels)
            supervisor = medlda_settings.supervisor_for(labels, settings)
        else:
            settings, supervisor = lda.resolve(corpus, settings), None
        self.problem = posing.pose(corpus, settings, supervisor)
        self.damped = settings.weighting == "damped"
        self.completion, self.burn_in, self.last = completion, like.burn_in, int(like.steps[-1])

    def begin(self) -> Chain:
        chain = Chain.begin(self.problem, 0)
        chain.burn_in = self.burn_in
        return chain

    def advance(self, turn: tuple[Chain, int]) -> tuple[Chain, Look]:
        chain, sweeps = turn
        sweeps = min(sweeps, schedule.round_length(self.problem), self.last - chain.sweeps)
        chain.advance(self.problem, chain.sweeps + sweeps)
        topic_word = chain.topic_word()
        score = self.completion.perplexity(
            topic_word, partial(self._infer, topic_word, chain.alpha)
        )
        return chain, Look(chain.sweeps, score, chain.sweeps == self.last)

    def _infer(self, topic_word: Floats, alpha: Floats, counts: sparse.csr_array) -> Floats:
        return fold_in.fold_in(whole_counts(counts, damped=self.damped), topic_word, alpha)


class EmProbe:
    """PLSA, which follows a tempering schedule of its own and stops when that has settled."""

    def __init__(
        self, corpus: Corpus, settings: Settings, completion: Completion, *_for_samplers: object
    ) -> None:
        settings = plsa.resolve(corpus, settings)
        self.problem, self.seed = plsa.pose(corpus, settings), settings.seed
        self.damped, self.idf = plsa.weighting(corpus, settings)
        self.completion = completion

    def begin(self) -> Restart:
        return Restart(self.problem, (self.seed, 0))

    def advance(self, turn: tuple[Restart, int]) -> tuple[Restart, Look]:
        restart, steps = turn
        restart.advance(self.problem, min(steps, plsa.round_length(self.problem)))
        topic_word, power = restart.topic_word(), restart.power
        return restart, Look(
            step=restart.step,
            held_out_perplexity=self.completion.perplexity(
                topic_word, partial(self._infer, topic_word, power)
            ),
            finished=restart.is_finished(self.problem),
            training_perplexity=float(restart.history.series["training_perplexity"][-1]),
            tempering=power,
        )

    def _infer(self, topic_word: Floats, power: float, counts: sparse.csr_array) -> Floats:
        weights = em_fold_in.weigh(counts, self.damped, self.idf)
        return em_fold_in.fold_in(weights, topic_word, power)
