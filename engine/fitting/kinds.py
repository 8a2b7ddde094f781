"""The models on offer. Pages, commands and files know a model only by its entry here.

Code is named as "module:attribute" and loaded when it is needed, so this file is quick to import.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from engine.base.messages import N_


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    purpose: str
    trainer: str  # like `train_lda`; or like `train_medlda`, if it learns labels
    resumer: str | None = None  # like `keep_sampling`; only a sampler has one
    probe: str  # scores a fit on held-out documents as it goes; see `probes`
    kernels: str  # its group in `compiling.KERNELS`
    learns_labels: bool = False
    settings: tuple[str, ...] = ()  # the fields of `Settings` that not every model has
    weightings: tuple[str, ...] = ("counts", "damped")
    series: tuple[str, ...] = ()  # what its traces record, besides what all do
    method: str  # for the methods paragraph, with {topics}, {steps} and {burn_in}
    references: tuple[str, ...]

    @property
    def train(self) -> Callable[..., Any]:
        return resolve_name(self.trainer)


_PRIORS = ("alpha", "beta", "learn_priors")
_SAMPLED = ("changed", "alpha", "beta")

KINDS = {
    "lda": Kind(
        name="LDA",
        purpose=N_("The best all-round choice"),
        trainer="engine.fitting.lda:train_lda",
        resumer="engine.fitting.lda:keep_sampling",
        probe="engine.fitting.probes:SamplerProbe",
        kernels="gibbs",
        settings=(*_PRIORS, "seed_words"),
        series=_SAMPLED,
        method=N_(
            "Latent Dirichlet allocation (Blei et al. 2003) with {topics} topics was fitted by "
            "collapsed Gibbs sampling (Griffiths and Steyvers 2004) for {steps:,} sweeps, of "
            "which {burn_in:,} were burn-in."
        ),
        references=(
            "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. "
            "Journal of Machine Learning Research 3, 993–1022.",
            "Griffiths, T. L. and Steyvers, M. (2004). Finding scientific topics. "
            "Proceedings of the National Academy of Sciences 101 (suppl. 1), 5228–5235.",
        ),
    ),
    "plsa": Kind(
        name="PLSA",
        purpose=N_("The simplest, with no priors"),
        trainer="engine.fitting.plsa:train_plsa",
        probe="engine.fitting.probes:EmProbe",
        kernels="em",
        settings=("tempered",),
        weightings=("counts", "damped", "tfidf"),
        series=("training_perplexity",),
        method=N_(
            "Probabilistic latent semantic analysis (Hofmann 1999) with {topics} topics was "
            "fitted by expectation–maximisation for {steps:,} iterations."
        ),
        references=(
            "Hofmann, T. (1999). Probabilistic latent semantic analysis. "
            "Uncertainty in Artificial Intelligence 15, 289–296.",
        ),
    ),
    "medlda": Kind(
        name="MedLDA",
        purpose=N_("Topics that also predict a label"),
        trainer="engine.fitting.medlda:train_medlda",
        resumer="engine.fitting.medlda:keep_sampling_medlda",
        probe="engine.fitting.probes:SamplerProbe",
        kernels="gibbs",
        learns_labels=True,
        settings=(*_PRIORS, "c", "margin", "epsilon", "weight_variance", "refine", "number_loss"),
        series=(*_SAMPLED, "eta", "hinge_loss", "training_error"),
        method=N_(
            "Gibbs MedLDA (Zhu et al. 2014), a supervised topic model, was fitted with {topics} "
            "topics for {steps:,} sweeps, of which {burn_in:,} were burn-in."
        ),
        references=(
            "Zhu, J., Chen, N., Perkins, H. and Zhang, B. (2014). Gibbs max-margin topic models "
            "with data augmentation. Journal of Machine Learning Research 15.",
        ),
    ),
}


def kinds_without_labels() -> list[str]:
    return [key for key, kind in KINDS.items() if not kind.learns_labels]
