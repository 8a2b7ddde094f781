"""Small pieces of HTML that the views of the Topics page share."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from engine.analysis.analysis import Topic
from engine.analysis.edits import Quotation
from engine.analysis.trends.trends import Trend
from engine.base.messages import _, plural
from engine.charts.style import topic_colour
from pages.widgets import address
from pages.widgets.text import show_html


def topic_link(topic: Topic) -> Markup:
    dot = Markup('<span class="dot" style="background:{}"></span>').format(
        topic_colour(topic.number)
    )
    return dot + address.link(topic.label, "topics", topic=topic.number)


def word_links(words: Iterable[str]) -> Markup:
    """Tab skips them, or it would take a dozen presses to pass each card."""
    chip = Markup('<a data-go tabindex="-1" href="{}">{}</a>')
    links = Markup(" ").join(chip.format(address.href("topics", word=word), word) for word in words)
    return Markup('<div class="word-chips">{}</div>').format(links)


def row_link(row: int) -> Markup:
    link = address.link(_("row {row:,}", row=row + 1), "documents", row=row + 1)
    return Markup('<span class="row-link">{}</span>').format(link)


def quoted(quotation: Quotation, text: Markup | None = None) -> Markup:
    """`text` stands in for the plain one, to mark words in it."""
    return Markup('<blockquote class="quotation" dir="auto">{} {}</blockquote>').format(
        text or str(quotation), row_link(quotation.row)
    )


def heading(title: str, note: str = "") -> Markup:
    return Markup('<h3 class="part-title">{}</h3><p class="part-note">{}</p>').format(title, note)


def listed(items: Iterable[Markup]) -> Markup:
    lines = Markup().join(Markup("<li>{}</li>").format(item) for item in items)
    return Markup('<ul class="plain-list">{}</ul>').format(lines)


def aside(text: object) -> Markup:
    return Markup(' <span class="aside">{}</span>').format(text)


def trail(*links: Markup) -> None:
    show_html(Markup('<nav class="trail">{}</nav>').format(Markup().join(links)))


def bar(label: str, colour: str, length: float, figure: str, behind: float = 0) -> Markup:
    """Lengths run from 0 to 1. The one `behind` is grey."""
    return Markup(
        '<span>{}</span><span class="bar"><i style="width:{:.1%}"></i>'
        '<b style="background:{};width:{:.1%}"></b></span><small>{}</small>'
    ).format(label, behind, colour, length, figure)


def bars(lines: Iterable[Markup]) -> Markup:
    return Markup('<div class="topic-bars">{}</div>').format(Markup().join(lines))


def count(n: int, below: str) -> Markup:
    words = Markup.escape(plural("{count} document", "{count} documents", n, count="{}"))
    return words.format(Markup("<b>{:,}</b>").format(n)) + Markup("<small>{}</small>").format(below)


def card_of(
    colour: str, title: Markup, figures: Markup, trend: Markup, size: float, body: Markup
) -> Markup:
    """The link in its title stretches over all of it."""
    return Markup(
        '<article class="topic-card" style="--topic:{}"><h3>{}</h3>'
        '<div class="card-figures"><div>{}</div>{}</div>'
        '<div class="card-bar"><i style="width:{:.1%}"></i></div>{}</article>'
    ).format(colour, title, figures, trend, size, body)


def grid(cards: Iterable[Markup]) -> Markup:
    return Markup('<div class="topic-cards">{}</div>').format(Markup().join(cards))


def sparkline(trend: Trend | None, column: int) -> Markup:
    """An area from zero to its own peak. It is cut from a box, since `st.html` drops SVG."""
    if trend is None or len(trend.periods) < 2:
        return Markup()
    days, labels = trend.periods.first.astype(float), trend.periods.labels
    shares = np.nan_to_num(trend.means.mean[:, column])
    across, down = (days - days[0]) / np.ptp(days), 0.96 - 0.96 * shares / shares.max(initial=1e-9)
    outline = ",".join(f"{x:.1%} {y:.0%}" for x, y in zip(across, down, strict=True))
    peak = _(
        "Share over time, highest in {period} ({share:.1%})",
        period=labels[shares.argmax()],
        share=shares.max(),
    )
    return Markup(
        '<span class="spark" role="img" title="{0}" aria-label="{0}">'
        '<i style="clip-path:polygon(0 100%,{1},100% 100%)"></i>'
        "<small>{2}</small><small>{3}</small></span>"
    ).format(peak, outline, *_ends(trend))


def _ends(trend: Trend) -> tuple[str, str]:
    """The first and last date, as coarsely as still tells them apart."""
    first, last = str(trend.periods.first[0]), str(trend.periods.first[-1])
    width = next((width for width in (4, 7) if first[:width] != last[:width]), 10)
    return first[:width], last[:width]
