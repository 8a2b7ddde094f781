"""A methods paragraph, with what a paper needs to say of how the topics were found."""

import platform
from importlib.metadata import version

from engine import __version__
from engine.analysis.analysis import Analysis
from engine.analysis.checks.margins import METRIC_NAMES
from engine.analysis.checks.priors import priors_were_learned
from engine.base.messages import _, paragraph, plural
from engine.corpus.words.languages import language_name
from engine.fitting.evaluation import Evaluation
from engine.fitting.kinds import KINDS
from engine.sharing.material import Material
from engine.statistics.relevance import DEFAULT_WEIGHT

LEARNED_PRIORS = (
    "Wallach, H. M., Mimno, D. and McCallum, A. (2009). Rethinking LDA: why priors matter. "
    "Advances in Neural Information Processing Systems 22."
)
RELEVANCE = (
    "Sievert, C. and Shirley, K. (2014). LDAvis: a method for visualizing and interpreting "
    "topics. Workshop on Interactive Language Learning, Visualization, and Interfaces, 63–70."
)
LIBRARIES = ("NumPy", "SciPy", "Numba")


def methods_paragraph(material: Material) -> str:
    analysis, evaluation = material.analysis, material.evaluation
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    sentences = [
        *_corpus(analysis),
        *_model(analysis),
        *_priors(analysis),
        *_classifier(analysis),
        *(_scores(evaluation) if evaluation and material.shows_classifier else ()),
        *_reading(analysis),
        _(
            "The random seed was {seed} (threads per run: {threads}). The software is "
            "Topicscope {version} (Python {python}, {libraries}).",
            seed=analysis.choices.training.seed,
            threads=analysis.choices.training.threads,
            version=__version__,
            python=platform.python_version(),
            libraries=libraries,
        ),
    ]
    return paragraph(sentences)


def references(analysis: Analysis) -> list[str]:
    learned = [LEARNED_PRIORS] * priors_were_learned(analysis)
    return sorted([*KINDS[analysis.model.kind].references, *learned, RELEVANCE])


def _those_that_hold(*sentences: tuple[object, str]) -> list[str]:
    return [sentence for holds, sentence in sentences if holds]


def _corpus(analysis: Analysis) -> list[str]:
    dataset, corpus, recipe = analysis.dataset, analysis.dataset.corpus, analysis.dataset.recipe
    counted = _(
        "Of {rows:,} input documents, {modelled:,} were modelled, as {texts:,} distinct texts "
        "(long documents may be cut into passages, and exact repeats count once). These held "
        "{tokens:,} tokens of {words:,} words (language: {language}), after dropping words in "
        "fewer than {least:,} or more than {most:.0%} of the texts.",
        rows=dataset.n_rows,
        modelled=int(dataset.modelled.sum()),
        texts=corpus.n_documents,
        tokens=int(dataset.document_lengths.sum()),
        words=corpus.n_words,
        language=language_name(dataset.language),
        least=dataset.cutoffs.min_docs,
        most=dataset.cutoffs.max_share,
    )
    kept, own = dataset.rules.keep_stop_words, len(recipe.stop_words)
    return _those_that_hold(
        (True, counted),
        (kept, _("Stop words were modelled, but are left out of the word lists.")),
        (not kept, _("Stop words were removed.")),
        (own, plural("{n:,} further word was removed.", "{n:,} further words were removed.", own)),
        (dataset.rules.lemmas, _("Words were reduced to their dictionary forms.")),
        (dataset.phrases, _("Frequent phrases were joined into single words.")),
        (recipe.boilerplate, _("Boilerplate text was skipped.")),
        (analysis.model.damped, _("Repeats of a word within a text were damped.")),
        (analysis.model.idf is not None, _("Counts were weighted by inverse document frequency.")),
    )


def _model(analysis: Analysis) -> list[str]:
    model, trace, settings = analysis.model, analysis.model.traces[0], analysis.choices.training
    figures = {"topics": model.n_topics, "steps": int(trace.steps[-1]), "burn_in": trace.burn_in}
    fitted = _(KINDS[model.kind].method, **figures)
    runs, power = len(model.traces), model.tempering or 1
    return _those_that_hold(
        (True, fitted),
        (power < 1, _("It was tempered, ending at a power of {power:.2f}.", power=power)),
        (settings.n_topics == "auto", _("The number of topics was chosen by a search.")),
        (settings.seed_words, _("Some topics were guided by seed words.")),
        (runs > 1, _("One of {runs} runs from different random starts is shown.", runs=runs)),
        (model.stopped, _("The fit was stopped by hand before it had finished.")),
    )


def _priors(analysis: Analysis) -> list[str]:
    alpha, beta = analysis.model.alpha, analysis.model.beta
    if alpha is None:
        return []
    template = _("The priors were fixed at α = {alpha:.3g} per topic and β = {beta:.3g}.")
    if priors_were_learned(analysis):
        template = _(
            "The priors were learned from the data (Wallach et al. 2009): an asymmetric α with a "
            "mean of {alpha:.3g}, and β = {beta:.3g}."
        )
    return [template.format(alpha=alpha.mean(), beta=beta)]


def _classifier(analysis: Analysis) -> list[str]:
    classifier = analysis.model.classifier
    if classifier is None:
        return []
    posterior = classifier.posterior
    settings = _(
        "The labels had weight c = {c:.3g}, with {sign} = {margin:.3g} and ν² = {variance:.3g}.",
        c=posterior.c,
        sign="ε" if classifier.kind == "number" else "ℓ",
        margin=posterior.margin,
        variance=posterior.weight_variance,
    )
    refined = _("The classifier was refined after sampling, which the cited paper does not do.")
    return [settings, *[refined] * classifier.refined]


def _scores(evaluation: Evaluation) -> list[str]:
    name, score = evaluation.headline
    return [
        _(
            "On {total:,} held-out texts, the score ({metric}) was {score:.3f}, with a 95% "
            "interval of {low:.3f} to {high:.3f}.",
            total=int(evaluation.scored.sum()),
            metric=_(METRIC_NAMES[name]),
            score=score.value,
            low=score.low,
            high=score.high,
        )
    ]


def _reading(analysis: Analysis) -> list[str]:
    ranked = _(
        "Words are ranked by relevance with λ = {weight} (Sievert and Shirley 2014), and each "
        "document is counted under its largest topic.",
        weight=DEFAULT_WEIGHT,
    )
    edits, left = analysis.edits, len(analysis.topics)
    return _those_that_hold(
        (True, ranked),
        (edits.merged_into, _("Merging by hand left {topics} topics.", topics=left)),
        (edits.hidden, _("Hidden topics are not listed, but count in every total.")),
        (edits.names, _("Some topics were named by hand.")),
    )
