"""How the models and the baselines do on an analysis's documents, and what follows."""

from dataclasses import dataclass, replace
from functools import partial

from engine.analysis.analysis import Analysis
from engine.analysis.checks.margins import Baselines
from engine.analysis.storage.register import Record
from engine.analysis.storage.store import derived_key, result_of
from engine.analysis.verdict import Verdict, percent
from engine.analysis.workspace import Workspace
from engine.base.errors import TopicscopeError
from engine.base.messages import Message, _
from engine.corpus.labels import LabelKind
from engine.fitting.baselines import USUAL, Baseline, score_baselines
from engine.fitting.comparison import Entrant, Method, first_fold, measure_methods
from engine.fitting.evaluation import Evaluation
from engine.fitting.jobs import Job
from engine.fitting.kinds import KINDS, kinds_without_labels
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.train import evaluate_fit
from engine.fitting.validation import hold_out
from engine.statistics.classification import HEADLINE
from engine.statistics.intervals import Estimate

COMPARISON = "comparison"
LEVEL = 0.03  # perplexities this close may change places with another seed or split


@dataclass(frozen=True, eq=False)
class Comparison:
    entrants: tuple[Entrant, ...]
    held_out: int  # documents that perplexity is measured on
    label_kind: LabelKind | None = None
    scored: int = 0  # documents whose labels were predicted
    label_problem: Message | None = None  # why a label that was chosen could not be scored

    def of(self, method: Method) -> Entrant:
        return next(entrant for entrant in self.entrants if entrant.method == method)

    def score(self, method: Method) -> Estimate:
        assert self.label_kind is not None
        return self.of(method).metrics[HEADLINE[self.label_kind]]

    def title(self, method: Method) -> str:
        if method == "svm":
            return _("Ridge regression") if self.label_kind == "number" else _("Linear SVM")
        if method == "majority":
            return _("Guessing")
        return "LSA" if method == "lsa" else KINDS[method].name


def comparison_of(space: Workspace, record: Record) -> Comparison | Job:
    return space.derived(record, COMPARISON, Comparison, partial(_compare, space, record))


def _compare(space: Workspace, record: Record, run: Run) -> Comparison:
    analysis = space.analysis(record)
    dataset, model, settings = analysis.dataset, analysis.model, _medlda_settings(analysis)
    corpus, evaluation, problem = dataset.corpus, None, None
    if model.classifier:
        evaluation = space.store.evaluate(record, run)
    elif dataset.columns.label:
        try:
            evaluation = evaluate_fit(model, dataset, settings, run)
        except TopicscopeError as error:
            problem = error.message
    if evaluation is None:
        holdout = hold_out(corpus, dataset.document_groups, settings.seed)
        entrants = measure_methods(corpus, holdout, model, None, settings, run)
        return Comparison(tuple(entrants), int(holdout.held_out.sum()), label_problem=problem)

    metrics = {"medlda": evaluation.metrics}
    metrics |= {each.name: each.metrics for each in _baselines(space, record, evaluation, run)}
    holdout = first_fold(corpus, evaluation, settings.seed)
    entrants = measure_methods(corpus, holdout, model, evaluation.labels, settings, run)
    return Comparison(
        tuple(replace(each, metrics=metrics.get(each.method, {})) for each in entrants),
        int(holdout.held_out.sum()),
        evaluation.labels.kind,
        int(evaluation.scored.sum()),
    )


def _medlda_settings(analysis: Analysis) -> Settings:
    own = analysis.choices.training
    return own if own.model == "medlda" else Settings(model="medlda", seed=own.seed)


def _baselines(
    space: Workspace, record: Record, evaluation: Evaluation, run: Run
) -> tuple[Baseline, ...]:
    """Those that Margins shows, scored only once for both pages, and the other models."""
    store, corpus = space.store, space.analysis(record).dataset.corpus
    key = derived_key(result_of(record).model, "baselines")
    usual = store.shelf.get(key, Baselines)
    if usual is None and (scored := score_baselines(corpus, evaluation, run)):
        usual = store.keep(record, key, Baselines(scored))
    names = [kind for kind in kinds_without_labels() if kind not in USUAL]
    others = score_baselines(corpus, evaluation, run, names)
    return usual.scored + others if usual and others else ()


def comparison_verdict(analysis: Analysis, found: Comparison) -> Verdict:
    perplexities = {each.method: each.perplexity for each in found.entrants if each.perplexity}
    guessing, own = perplexities.pop("majority"), analysis.model.kind
    best = min(perplexities, key=perplexities.__getitem__)
    names = {"best": found.title(best), "own": found.title(own)}
    gain = 1 - perplexities[best] / guessing
    if gain < LEVEL:
        answer = _("No model predicts unseen text clearly better than word frequencies alone.")
    else:
        answer = _(
            "{best} predicts unseen text best, with {gain} less perplexity than word frequencies "
            "alone.",
            gain=percent(gain),
            **names,
        )
    if found.label_kind:
        answer = _("{first} {second}", first=answer, second=_on_labels(found))
    behind = perplexities[own] > perplexities[best] * (1 + LEVEL)
    return Verdict(answer, *_advice(found, own, names, useful=gain >= LEVEL, behind=behind))


def _ranked_on_labels(found: Comparison) -> list[Method]:
    methods = [each.method for each in found.entrants if each.method != "majority"]
    return sorted(methods, key=lambda method: -found.score(method).value)


def _beats(found: Comparison, one: Method, other: Method) -> bool:
    """Whether each score lies outside the other's interval."""
    high, low = found.score(one), found.score(other)
    return high.value > low.high and high.low > low.value


def _on_labels(found: Comparison) -> str:
    best, second, *_others = _ranked_on_labels(found)
    if not _beats(found, best, "majority"):
        return _("No method predicts the label clearly better than guessing.")
    if best == "medlda" and _beats(found, best, second):
        return _("MedLDA predicts the label best.")
    if best == "medlda":
        return _(
            "On the label, MedLDA leads {second}, but that may be luck.", second=found.title(second)
        )
    if _beats(found, best, "medlda"):
        return _("{best} predicts the label best, ahead of MedLDA.", best=found.title(best))
    return _("On the label, MedLDA is level with the best, {best}.", best=found.title(best))


def _advice(
    found: Comparison, own: Method, names: dict[str, str], *, useful: bool, behind: bool
) -> tuple[str, bool]:
    predicts = found.label_kind is not None and _beats(found, "medlda", "majority")
    if own == "medlda" and predicts:
        return _("Keep MedLDA to predict the label, and to explain each prediction by topic."), True
    if not useful:
        return _("Treat these topics with care. Try fewer topics, or more documents."), False
    if behind:
        return _("To describe these documents, try {best} in place of {own}.", **names), False
    if predicts and _beats(found, "medlda", own):
        return _("Keep {own} for exploring. To predict the label, train MedLDA.", **names), True
    return _("Keep {own}: no other model describes these documents clearly better.", **names), True
