"""The address of the Documents page: links within it, and the rows that it asks for."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.documents import selection
from engine.analysis.documents.document_map import DocumentMap, draw_map
from engine.analysis.documents.predictions import RowScores, row_scores
from engine.analysis.documents.row_facts import included_rows, other_columns, row_dates
from engine.analysis.documents.selection import Condition
from engine.analysis.edits import Theme
from engine.analysis.topics.themes import theme_spans
from engine.base.arrays import Floats, Ints
from engine.base.messages import _, plural
from engine.fitting.jobs import Job
from pages.widgets import address
from pages.widgets.opened import Opened
from pages.widgets.tied import tied
from pages.widgets.waiting import when_ready

SHARES = ("main", "any", "10", "25", "50", "75")
FROM_THE_TOP = {"row": None, "part": None, "p": None}  # a new selection starts at its first row


def here(**changes: object) -> str:
    return address.href("documents", **{**st.query_params.to_dict(), **changes})


def link_here(text: object, label: str = "", **changes: object) -> Markup:
    """A link that changes part of the view, and leaves the page scrolled as it is."""
    return Markup('<a data-go="stay" href="{}" title="{}">{}</a>').format(
        here(**changes), label, text
    )


def filter_widget(name: str, value: object, *stale: str) -> dict[str, Any]:
    """Keywords that tie a widget to `?name=`. A change also takes `stale` out of the address."""
    return tied(
        f"filter-{name}",
        value,
        lambda new: address.write(**FROM_THE_TOP, **dict.fromkeys(stale), **{name: new}),
    )


def asked_topic(analysis: Analysis) -> Topic | None:
    return analysis.topic(address.read("topic", 0))


def asked_day(name: str) -> date | None:
    try:
        return date.fromisoformat(address.read(name, ""))
    except ValueError:
        return None


def asked_number(name: str) -> float | None:
    number = address.read(name, np.nan)
    return number if np.isfinite(number) else None


def asked_outline() -> Floats | None:
    try:
        corners = np.array(address.read("area", "").split("_"), float).reshape(-1, 2)
    except ValueError:
        return None
    return corners if len(corners) >= 3 and np.isfinite(corners).all() else None


def predictable(analysis: Analysis) -> list[str]:
    classifier = analysis.model.classifier
    return list(map(str, classifier.names)) if classifier and classifier.kind != "number" else []


def document_map(opened: Opened) -> DocumentMap | Job:
    return opened.space.derived(
        opened.record, "document map", DocumentMap, lambda run: draw_map(opened.analysis, run)
    )


def scores_so_far(opened: Opened) -> RowScores | None:
    """Held out if the folds are done, and else the model's own."""
    if opened.analysis.model.classifier is None:
        return None
    evaluation = opened.space.evaluation(opened.record)
    return row_scores(opened.analysis, None if isinstance(evaluation, Job) else evaluation)


def needed[T](opened: Opened, outcome: T | Job) -> T:
    """The page ends here, showing progress, until the result is there."""
    ready = when_ready(opened.space, outcome)
    if ready is None:
        st.stop()
    return ready


@dataclass(frozen=True, eq=False)
class Chosen:
    conditions: dict[tuple[str, ...], Condition]  # by the names in the address that ask for each
    rows: Ints  # in the order of the list
    topic: Topic | None
    sought: Theme  # what was searched for, and the theme's words
    word: str

    def spans(self, analysis: Analysis, text: str) -> list[tuple[int, int]]:
        """Where a text holds what the filters ask for."""
        found, vocabulary = theme_spans(self.sought, text), analysis.dataset.corpus.vocabulary
        if self.word and self.word in vocabulary:
            starts, ends, words = analysis.dataset.locate(text)
            uses = words == vocabulary.index(self.word)
            found += zip(starts[uses].tolist(), ends[uses].tolist(), strict=True)
        return sorted(found)

    @property
    def title(self) -> str:
        return ", ".join(condition.phrase for condition in self.conditions.values())

    def sentence(self, analysis: Analysis) -> Markup:
        total = int(included_rows(analysis).sum())
        if not self.conditions:
            return Markup("{}").format(
                plural("{n:,} document.", "All {n:,} documents. Search or filter them.", total)
            )
        phrases = Markup(" ").join(
            Markup('<span class="condition">{} {}</span>').format(
                condition.phrase,
                link_here("×", _("Remove this filter"), **FROM_THE_TOP, **dict.fromkeys(names)),
            )
            for names, condition in self.conditions.items()
        )
        template = _("{count:,} of {total:,} documents: {conditions}")
        return (
            Markup("{}")
            .format(template)
            .format(count=len(self.rows), total=total, conditions=phrases)
        )


def read_chosen(opened: Opened) -> Chosen:
    analysis = opened.analysis
    topic, search = asked_topic(analysis), address.read("search", "").strip()
    word, theme = address.read("word", ""), analysis.edits.themes.get(address.read("theme", 0))
    found: dict[tuple[str, ...], Condition] = {}
    if search:
        found["search",] = selection.containing(analysis, search)
    if topic:
        share = address.read("share", "main", SHARES)
        least = None if share == "main" else 0 if share == "any" else int(share) / 100
        found["topic", "share"] = selection.about(analysis, topic, least)
    if word:
        found["word",] = selection.using_word(analysis, word)
    if theme:
        found["theme",] = selection.mentioning(analysis, theme)
    found |= _by_columns(analysis) | _by_results(opened)
    rows = selection.matching_rows(analysis, list(found.values()))
    rows = selection.ranked(analysis, rows, topic, address.read("order", "", ("newest", "oldest")))
    sought = (*selection.search_terms(search).words, *(theme.words if theme else ()))
    return Chosen(found, rows, topic, Theme("", sought), word)


def _by_columns(analysis: Analysis) -> dict[tuple[str, ...], Condition]:
    found: dict[tuple[str, ...], Condition] = {}
    label, actual = analysis.dataset.columns.label, address.read("actual", "")
    if label and actual:
        found["actual",] = selection.in_group(analysis, label, actual)
    column, value = address.read("column", "", other_columns(analysis)), address.read("value", "")
    least, most = asked_number("least"), asked_number("most")
    if column and value:
        found["column", "value"] = selection.in_group(analysis, column, value)
    elif column and (least, most) != (None, None):
        ends = (-np.inf if least is None else least, np.inf if most is None else most)
        found["column", "least", "most"] = selection.in_range(analysis, column, *ends)
    since, until, dates = asked_day("since"), asked_day("until"), row_dates(analysis)
    if (since or until) and dates is not None:
        found["since", "until"] = selection.dated(dates, since, until)
    return found


def _by_results(opened: Opened) -> dict[tuple[str, ...], Condition]:
    found: dict[tuple[str, ...], Condition] = {}
    if name := address.read("predicted", "", predictable(opened.analysis)):
        evaluation = needed(opened, opened.space.evaluation(opened.record))
        if scores := row_scores(opened.analysis, evaluation):
            held_out = "actual" in st.query_params
            found["predicted",] = selection.predicted_as(scores, name, held_out=held_out)
    if (outline := asked_outline()) is not None:
        found["area",] = selection.circled(needed(opened, document_map(opened)).places, outline)
    return found
