"""Documents as a list with a strip for each one's mixture, and what they are about together."""

from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from engine.analysis.analysis import Analysis
from engine.analysis.documents.one_document import leading_topics
from engine.analysis.documents.selection import mean_shares, topic_counts
from engine.analysis.topics.quotations import selection_quotations
from engine.base.arrays import Floats, Ints
from engine.base.messages import _
from engine.charts.documents import topic_bars
from engine.charts.style import topic_colour
from pages.widgets import address
from pages.widgets.charts import show_chart
from pages.widgets.documents.view import FROM_THE_TOP, Chosen, here, link_here
from pages.widgets.highlighted import FOUND, Mark, marked
from pages.widgets.text import show_html
from pages.widgets.tied import tied

PER_PAGE = 10
SNIPPET = 150  # characters
SEARCHED = 60_000  # of a text, for a snippet that shows the match


def mixture_strip(analysis: Analysis, shares: Floats) -> Markup:
    parts = Markup().join(
        Markup('<i style="width:{:.1f}%;background:{}" title="{} · {:.0%}"></i>').format(
            100 * share, topic_colour(topic.number), topic.label, share
        )
        for topic, share in leading_topics(analysis, shares)
    )
    return Markup('<span class="mixture">{}</span>').format(parts)


def row_list(
    analysis: Analysis, rows: Ints, hrefs: list[str], notes: list[Markup], opened: int = -1
) -> Markup:
    """Each row's number, title, strip and note, as one link."""
    item = Markup(
        '<a data-go="stay" href="{}" aria-current="{}"><b dir="auto">{}</b>'
        '<small class="quiet">{}</small>{}<span class="note">{}</span></a>'
    )
    titles = analysis.dataset.row_titles(rows)
    items = (
        item.format(
            href,
            str(row == opened).lower(),
            title or _("(no text)"),
            _("row {row:,}", row=row + 1),
            mixture_strip(analysis, analysis.row_shares[row]),
            note,
        )
        for row, title, href, note in zip(rows.tolist(), titles, hrefs, notes, strict=True)
    )
    return Markup('<nav class="rows">{}</nav>').format(Markup().join(items))


def current_page(chosen: Chosen) -> tuple[int, Ints]:
    """The page that is asked for, or else the one with the open row; and its rows."""
    place = np.flatnonzero(chosen.rows == address.read("row", 0) - 1)
    default = int(place[0]) // PER_PAGE + 1 if len(place) else 1
    page = address.read("p", default, range(1, _pages(chosen) + 1))
    return page, chosen.rows[(page - 1) * PER_PAGE : page * PER_PAGE]


def _pages(chosen: Chosen) -> int:
    return -(-len(chosen.rows) // PER_PAGE)


def paged_list(analysis: Analysis, chosen: Chosen, opened: int) -> None:
    page, rows = current_page(chosen)
    hrefs = [here(row=row + 1, part=None) for row in rows]
    notes = [_note(analysis, row, chosen) for row in rows]
    show_html(row_list(analysis, rows, hrefs, notes, opened))
    if _pages(chosen) > 1:
        st.pagination(_pages(chosen), **tied("list-page", page, lambda to: address.write(p=to)))


def _note(analysis: Analysis, row: int, chosen: Chosen) -> Markup:
    """Why it was left out; or else its text around the first match; or else how it goes on."""
    dataset = analysis.dataset
    if not dataset.modelled[row]:
        return Markup("<i>{}</i>").format(_("Left out: {why}", why=dataset.row_reason(row)))
    text = " ".join(dataset.row_text(row)[:SEARCHED].split())
    spans = chosen.spans(analysis, text)
    start = max(spans[0][0] - SNIPPET // 6, 0) if spans else 0
    if not spans and not dataset.columns.title:  # its opening is its title already
        return Markup("{}").format(analysis.topics[analysis.main_column[row]].label)
    snippet = "…" * (start > 0) + text[start : start + SNIPPET]
    return marked(snippet, (Mark(*span, FOUND, 0.4) for span in chosen.spans(analysis, snippet)))


def summary_chart(analysis: Analysis, chosen: Chosen) -> None:
    def filter_by(picked: dict[str, Any]) -> None:
        for point in picked["points"]:
            address.write(**FROM_THE_TOP, topic=point["customdata"][0], share=None)

    counts, topics = topic_counts(analysis, chosen.rows), analysis.visible_topics
    if not counts.any():
        return
    if chosen.topic:
        shares = mean_shares(analysis, chosen.rows)
        chart = topic_bars(topics, shares, _("Average share of these documents"), ".0%")
    else:
        chart = topic_bars(topics, counts, _("Documents mainly about it"), ",")
    how_to_read = _("The largest topics here. Click one for its documents.")
    show_chart(chart, how_to_read, key="summary", select="points", on_pick=filter_by)


def quotations(analysis: Analysis, chosen: Chosen) -> None:
    found = analysis.remembered(
        ("selection_quotations", hash(chosen.rows.tobytes())),
        lambda: selection_quotations(analysis, chosen.rows),
    )
    show_html(
        Markup().join(
            Markup('<p class="said">“{}” {}</p>').format(
                quotation.text,
                link_here(
                    _("row {row:,}", row=quotation.row + 1), row=quotation.row + 1, part=None
                ),
            )
            for quotation in found
        )
    )
