"""The folded settings of Train. An empty box leaves the choice to the model."""

from dataclasses import replace
from typing import Any

import streamlit as st

from engine.base.messages import N_, _
from engine.corpus.words.terms import parse_word_list
from engine.fitting.kinds import KINDS, Kind
from engine.fitting.settings import RANGES, Settings

HELP = {
    "iterations": N_("Passes over the documents. Left empty, it runs until it has settled."),
    "chains": N_("Independent runs from different starts. They show which topics are sure."),
    "threads": N_("Cores that share one chain. The result depends on it, so it is saved."),
    "seed": N_("The same seed and settings always give the same topics."),
    "alpha": N_("Lower values give each document fewer topics."),
    "beta": N_("Lower values give each topic fewer words."),
    "c": N_("Higher values let the labels shape the topics more."),
    "margin": N_("How far past the boundary a document must lie to cost nothing."),
    "epsilon": N_("For a numeric label, errors below this many standard deviations cost nothing."),
    "weight_variance": N_("Lower values keep the classifier's weights smaller."),
}
FOR_ALL = ("iterations", "chains", "threads", "seed")


def expert_settings(settings: Settings, key: str) -> Settings:
    """Only what applies to the chosen model is kept; the rest goes back to its default."""
    key, kind = f"{key}-{settings.model}", KINDS[settings.model]
    numbers = [name for name in (*FOR_ALL, *kind.settings) if name in RANGES]
    with st.expander(_("Expert settings")):
        with st.grid(4, min_column_width=220):
            values = {name: _number(settings, name, key) for name in numbers}
            values |= _choices(settings, kind, key)
        if "seed_words" in kind.settings:
            values["seed_words"] = _seed_words(settings, key)
    return replace(Settings(model=settings.model, n_topics=settings.n_topics), **values)


def _number(settings: Settings, name: str, key: str) -> Any:
    least, most, title = RANGES[name]
    kind, value = int if name in FOR_ALL else float, getattr(settings, name)
    chosen = st.number_input(
        _(title),
        kind(least),
        kind(most),
        None if value is None else kind(value),
        format="%d" if kind is int else "%g",
        placeholder=_("Automatic"),
        help=_(HELP[name]),
        key=f"{key}-{name}",
    )
    return getattr(Settings(), name) if chosen is None else chosen


def _choices(settings: Settings, kind: Kind, key: str) -> dict[str, Any]:
    automatic = {None: _("Automatic")}
    weightings = {"counts": _("Plain counts"), "damped": _("Damp repeated words")}
    weightings = {name: weightings.get(name, "TF-IDF") for name in kind.weightings}
    priors = {True: _("Learned from the documents"), False: _("Fixed")}
    classifiers = {True: _("Refined (more accurate)"), False: _("Exactly as in the paper")}
    losses = {"insensitive": _("Tolerate small errors (ε)"), "gaussian": _("Gaussian (sLDA)")}
    offers: dict[str, tuple[str, dict[Any, str]]] = {
        "weighting": (_("Word counts"), automatic | weightings),
        "tempered": (_("Method"), {True: _("Tempered EM"), False: _("Plain EM")}),
        "learn_priors": (_("Priors (α and β)"), automatic | priors),
        "refine": (_("Classifier"), classifiers),
        "number_loss": (_("For a numeric label"), losses),
    }
    chosen = {}
    for name in (name for name in offers if name in ("weighting", *kind.settings)):
        label, options = offers[name]
        values, current = list(options), getattr(settings, name)
        index = values.index(current) if current in values else 0
        picked = st.selectbox(label, list(options.values()), index, key=f"{key}-{name}")
        chosen[name] = values[list(options.values()).index(picked)]
    return chosen


def _seed_words(settings: Settings, key: str) -> tuple[tuple[str, ...], ...]:
    typed = st.text_area(
        _("Pin topics with seed words, one topic per line"),
        "\n".join(", ".join(words) for words in settings.seed_words),
        placeholder=_("refund, invoice, charge"),
        key=f"{key}-seed-words",
    )
    return tuple(words for line in typed.splitlines() if (words := parse_word_list(line)))
