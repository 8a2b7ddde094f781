"""What the pages that check a result share: the verdict, sections, pickers and small tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import streamlit as st
from markupsafe import Markup

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.verdict import Verdict
from engine.base.messages import _
from pages.widgets import address
from pages.widgets.sections import titled_sections
from pages.widgets.text import show_html


def open_with_verdict(
    title: str,
    verdict: Verdict,
    views: Mapping[str, str],
    default: str = "",
    *,
    beside: Callable[[], None] | None = None,
) -> str:
    """The top of a page, and the section chosen there. `views` are not yet translated."""
    view, say = titled_sections(title, {name: _(text) for name, text in views.items()}, default)
    say(verdict.answer)
    with st.container(horizontal=True, vertical_alignment="center"):
        show_advice(verdict)
        if beside:
            beside()
    return view


def show_advice(verdict: Verdict) -> None:
    tone, sign = ("good", "✓") if verdict.good else ("warn", "!")
    html = Markup('<p class="advice {}"><b aria-hidden="true">{}</b><span>{}</span></p>')
    show_html(html.format(tone, sign, verdict.advice))


def subsection(titles: Mapping[str, str], name: str) -> str:
    """The one in `?name=`. `titles` are not yet translated."""
    chosen = st.segmented_control(
        _("Show"),
        list(titles),
        format_func=lambda view: _(titles[view]),
        required=True,
        label_visibility="collapsed",
        **address.bound(name, next(iter(titles)), titles),
    )
    return str(chosen)


def one_page[T](items: Sequence[T], size: int, name: str = "page") -> Sequence[T]:
    """Those on the page in `?name=`, under a pager if there is more than one."""
    pages = -(-len(items) // size)
    if pages < 2:
        return items
    page = st.pagination(pages, **address.bound(name, 1, range(1, pages + 1)))
    return items[(page - 1) * size : page * size]


def pick_topic(analysis: Analysis, default: Topic | None = None) -> Topic:
    topics = {topic.number: topic for topic in analysis.visible_topics}
    number = st.selectbox(
        _("Topic"),
        list(topics),
        format_func=lambda number: topics[number].label,
        width=320,
        **address.bound("topic", default.number if default else next(iter(topics)), topics),
    )
    return topics[number]


def pick_label(names: Sequence[object], title: str, default: int = 0, name: str = "label") -> int:
    """Its place in `names`. With a default of −1 there is also “All”, which is −1."""
    options = range(min(default, 0), len(names))
    chosen = st.selectbox(
        title,
        options,
        format_func=lambda place: str(names[place]) if place >= 0 else _("All"),
        width=240,
        **address.bound(name, default, options),
    )
    return int(chosen)


def pick_row(analysis: Analysis, default: int, resets: Sequence[str]) -> int:
    """Counted from 0. A new row takes the choices in `resets` out of the address."""
    n_rows = analysis.dataset.n_rows
    keywords = address.bound("row", default + 1, range(1, n_rows + 1))
    keywords["on_change"] = lambda: address.write(
        row=st.session_state[keywords["key"]], **dict.fromkeys(resets)
    )
    return int(st.number_input(_("Row"), 1, n_rows, width=150, **keywords)) - 1


def topic_link(topic: Topic) -> Markup:
    return address.link(topic.label, "topics", topic=topic.number)


def show_table(header: Sequence[object], rows: Iterable[Sequence[object]], kind: str = "") -> None:
    """Cells are text, or `Markup` such as links. `kind` is a class in checks.css."""

    def line(tag: str, cells: Sequence[object]) -> Markup:
        cell = Markup(f"<{tag}>{{}}</{tag}>")
        return Markup("<tr>{}</tr>").format(Markup().join(cell.format(each) for each in cells))

    body = Markup().join(line("td", cells) for cells in rows)
    html = Markup('<div class="facts {}"><table><thead>{}</thead><tbody>{}</tbody></table></div>')
    show_html(html.format(kind, line("th", header), body))
