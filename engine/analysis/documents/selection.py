"""Choosing rows: conditions that combine, each of which can say what it is in a few words."""

import shlex
from dataclasses import dataclass
from datetime import date

import numpy as np

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.documents.predictions import RowScores
from engine.analysis.documents.row_facts import included_rows, row_dates, row_groups, row_numbers
from engine.analysis.edits import Theme
from engine.analysis.topics.themes import theme_pattern, theme_rows
from engine.analysis.trends.contrasts import number_range
from engine.base.arrays import Flags, Floats, Ints
from engine.base.messages import _
from engine.corpus.values.cells import matches
from engine.statistics.classification import decide
from engine.statistics.embedding import inside_outline
from engine.statistics.periods import Days

MOST_TERMS = 12


@dataclass(frozen=True, eq=False)
class Condition:
    phrase: str
    rows: Flags


def matching_rows(analysis: Analysis, conditions: list[Condition]) -> Ints:
    kept = [included_rows(analysis), *(condition.rows for condition in conditions)]
    return np.flatnonzero(np.logical_and.reduce(kept))


def ranked(analysis: Analysis, rows: Ints, topic: Topic | None, order: str = "") -> Ints:
    """Newest or oldest first if `order` says so; else by the topic's share; else as they came."""
    dates = row_dates(analysis)
    if order and dates is not None:
        days = np.where(np.isnat(dates[rows]), np.nan, dates[rows].astype(np.int64))
        return rows[np.argsort(-days if order == "newest" else days, kind="stable")]
    if topic:
        return rows[np.argsort(-analysis.row_shares[rows, topic.column], kind="stable")]
    return rows


def search_terms(search: str) -> Theme:
    """Whole words, phrases in quotes, and beginnings such as tax*."""
    reader = shlex.shlex(search.replace("“", '"').replace("”", '"'), posix=True)
    reader.quotes, reader.escape, reader.commenters, reader.whitespace_split = '"', "", "", True
    reader.whitespace += "\u3000"
    try:
        terms = list(reader)
    except ValueError:  # a quote was left open
        terms = search.replace('"', " ").split()
    return Theme(search, tuple(term for term in terms[:MOST_TERMS] if term.strip("* ")))


def containing(analysis: Analysis, search: str) -> Condition:
    """Rows with every term, in their text or their title."""
    dataset = analysis.dataset
    rows = np.ones(dataset.n_rows, bool)
    for term in search_terms(search).words:
        found = theme_rows(analysis, Theme(term, (term,)))
        if dataset.columns.title:
            titles = dataset.reading.table[dataset.columns.title]
            found = found | matches(titles, theme_pattern([term]))
        rows &= found
    return Condition(_("containing “{search}”", search=search), rows)


def about(analysis: Analysis, topic: Topic, least: float | None = None) -> Condition:
    """Rows that are mainly about the topic, or else have at least this share of it."""
    if least is None:
        mainly = analysis.main_column == topic.column
        return Condition(_("mainly about “{topic}”", topic=topic.label), mainly)
    rows = analysis.dataset.modelled & (analysis.row_shares[:, topic.column] >= least)
    if not least:
        return Condition(_("with their share of “{topic}”", topic=topic.label), rows)
    return Condition(
        _("at least {least:.0%} about “{topic}”", least=least, topic=topic.label), rows
    )


def using_word(analysis: Analysis, word: str) -> Condition:
    dataset, vocabulary = analysis.dataset, analysis.dataset.corpus.vocabulary

    def compute() -> Flags:
        if word not in vocabulary:
            return np.zeros(dataset.n_rows, bool)
        uses = dataset.corpus.counts[:, [vocabulary.index(word)]].toarray()[:, 0]
        return dataset.row_weights @ uses > 0

    rows = analysis.remembered(("using_word", word), compute)
    return Condition(_("using the word “{word}”", word=word), rows)


def mentioning(analysis: Analysis, theme: Theme) -> Condition:
    phrase = _("mentioning the theme “{theme}”", theme=theme.name)
    return Condition(phrase, theme_rows(analysis, theme))


def in_group(analysis: Analysis, column: str, value: str) -> Condition:
    rows = row_groups(analysis, column).holding(value, analysis.dataset.n_rows)
    return Condition(_("where {column} is “{value}”", column=column, value=value), rows)


def in_range(analysis: Analysis, column: str, least: float, most: float) -> Condition:
    numbers = row_numbers(analysis, column)
    span = number_range(least, most)
    if np.isinf(most):
        span = _("at least {number:,.10g}", number=least)
    elif np.isinf(least):
        span = _("at most {number:,.10g}", number=most)
    phrase = _("where {column} is {span}", column=column, span=span)
    return Condition(phrase, (numbers >= least) & (numbers <= most))


def dated(dates: Days, since: date | None, until: date | None) -> Condition:
    """Both ends count."""
    rows = (dates >= np.datetime64(since or date.min)) & (dates <= np.datetime64(until or date.max))
    if since and until:
        return Condition(_("dated {since} to {until}", since=since, until=until), rows)
    if since:
        return Condition(_("dated {since} or later", since=since), rows)
    return Condition(_("dated {until} or earlier", until=until), rows)


def predicted_as(found: RowScores, name: str, *, held_out: bool) -> Condition:
    """With `held_out`, only rows that a fold has scored: those that the scores are counted on."""
    names = list(map(str, found.classifier.names))
    rows = decide(found.classifier.kind, found.scores)[:, names.index(name)]
    if held_out:
        return Condition(_("predicted as “{name}” when held out", name=name), rows & found.held_out)
    return Condition(_("predicted as “{name}”", name=name), rows)


def circled(places: Floats, outline: Floats) -> Condition:
    return Condition(_("circled on the map"), inside_outline(places, outline))


def topic_counts(analysis: Analysis, rows: Ints) -> Ints:
    """(topics,) how many of the rows are mainly about each."""
    return np.bincount(analysis.main_column[rows] + 1, minlength=len(analysis.topics) + 1)[1:]


def mean_shares(analysis: Analysis, rows: Ints) -> Floats:
    weights = np.zeros(analysis.dataset.n_rows, analysis.row_shares.dtype)
    weights[rows] = analysis.dataset.modelled[rows]
    return weights @ analysis.row_shares / max(float(weights.sum()), 1)
