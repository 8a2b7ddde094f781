"""The frame of every lesson, and the controls that several use."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import streamlit as st
from markupsafe import Markup

from engine.base.messages import _
from engine.charts.style import topic_colour, translucent
from pages.widgets import address
from pages.widgets.text import show_html

SEEDS = range(10_000)


def lesson(idea: str, formula: str, *, attempt: str, notice: str) -> AbstractContextManager[Any]:
    """Says the idea, sets the notes at the side, and gives the place for the experiment."""
    show_html(Markup('<p class="answer">{}</p>').format(idea))
    experiment, notes = st.columns([2, 1], gap="medium")
    with notes, st.container(border=True, key="lesson-notes"):
        st.latex(rf"\begin{{gathered}}{formula}\end{{gathered}}")
        html = Markup("<h4>{}</h4><p>{}</p><h4>{}</h4><p>{}</p>")
        show_html(html.format(_("Try this"), attempt, _("What to notice"), notice))
    return experiment


def controls() -> AbstractContextManager[Any]:
    return st.container(horizontal=True, vertical_alignment="center", gap="medium")


def slider[Number: (int, float)](
    title: str, name: str, options: Sequence[Number], default: Number
) -> Number:
    keywords = address.bound(name, default, options)
    return type(default)(st.select_slider(title, options, format_func="{:g}".format, **keywords))


def fresh_seed(title: str) -> int:
    seed = address.read("seed", 0, SEEDS)
    st.button(title, icon=":material/casino:", on_click=address.write, kwargs={"seed": seed + 1})
    return seed


def chip(word: str, topic: int | None, kind: str = "") -> Markup:
    """A word in the colour of its topic, which counts from 0."""
    style = ""
    if topic is not None:
        colour = topic_colour(topic + 1)
        style = f"background:{translucent(colour, 0.2)};border-color:{colour}"
    return Markup('<span class="token {}" style="{}">{}</span>').format(kind, style, word)


def chips(words: Iterable[str], topics: Iterable[int | None]) -> Markup:
    return Markup(" ").join(map(chip, words, topics, strict=True))


def strip(shares: Iterable[float]) -> Markup:
    """A mixture as one bar."""
    piece = Markup('<i style="width:{0:.1%};background:{1}" title="{0:.0%}"></i>')
    pieces = (piece.format(share, topic_colour(number)) for number, share in enumerate(shares, 1))
    return Markup('<span class="mixture">{}</span>').format(Markup().join(pieces))
