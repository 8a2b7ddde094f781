"""Topics by how alike they are: a map and a tree. Each point carries its topic's number."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.analysis.analysis import Topic
from engine.base.arrays import Floats
from engine.base.messages import _, plural
from engine.charts.style import GREY, PALETTE, figure, literal, topic_colour, translucent
from engine.statistics.layout import Tree

MAP_HEIGHT = 540
MAP_SPAN = (540, 390)  # pixels over which the centres spread, on a small laptop
INK = 0.13  # the part of the map that all the discs together cover
LABEL_CHARACTERS, LABEL_HEIGHT = 24, 18
LABEL_GROUND = "#39424F"  # behind the selected name, which may have to cover other discs
LEAF_HEIGHT = 24


def topic_map(topics: Sequence[Topic], places: Floats, selected: int | None = None) -> go.Figure:
    """A disc's area is its topic's share of all words."""
    shares = np.array([topic.share for topic in topics]) + 1e-9
    sizes = np.sqrt(INK * np.prod(MAP_SPAN) * 4 / np.pi * shares / shares.sum())
    sizes = np.maximum(sizes * min(1, 110 / sizes.max()), 7)
    scale = float(np.min(MAP_SPAN / np.maximum(np.ptp(places, axis=0), 0.3)))
    discs = _points(topics, selected, places[:, 0], places[:, 1], sizes)
    discs["text"] = [str(t.number) * bool(s >= 20) for t, s in zip(topics, sizes, strict=True)]
    names = []
    for at, (text, up) in _room_for_names(topics, places * scale, sizes, selected).items():
        name = {"x": places[at, 0], "y": places[at, 1], "yshift": up}
        name |= {"text": literal(text), "showarrow": False, "font": {"size": 13}}
        if topics[at].number == selected:
            name |= {"bgcolor": LABEL_GROUND, "font": {"size": 13, "color": "white"}}
        names.append(name)
    low, high, aside = places.min(axis=0), places.max(axis=0), 85 / scale
    above = (sizes.max() / 2 + LABEL_HEIGHT) / scale
    bare = {"showgrid": False, "zeroline": False, "tickfont": {"size": 11}}
    return figure(
        [discs],
        x=_("Jensen–Shannon distance, first direction"),
        y=_("Second direction"),
        height=MAP_HEIGHT,
        annotations=names,
        xaxis=bare | {"range": [low[0] - aside, high[0] + aside]},
        yaxis=bare | {"range": [low[1] - above, high[1] + above], "scaleanchor": "x"},
    )


def _room_for_names(
    topics: Sequence[Topic], centres: Floats, sizes: Floats, selected: int | None
) -> dict[int, tuple[str, float]]:
    """As much of each name as covers nothing, and its height above the disc. All in pixels."""
    taken = np.column_stack([centres, 0.45 * sizes, 0.45 * sizes])  # centres and half sizes
    names = {}
    for at in sorted(range(len(topics)), key=lambda at: topics[at].number != selected):
        for text, box in _places_for(topics[at].name, sizes[at]):
            placed = box + np.append(centres[at], [0, 0])
            touches = np.abs(taken[:, :2] - placed[:2]) < taken[:, 2:] + placed[2:]
            if topics[at].number == selected or not touches.all(axis=1).any():
                taken = np.vstack([taken, placed])
                names[at] = (text, float(box[1]))
                break
    return names


def _places_for(name: str, size: float) -> Iterator[tuple[str, Floats]]:
    """Below and above the disc, first with the whole name and then with fewer of its words."""
    words = name.split(", ")
    for n in range(len(words), 0, -1):
        text = ", ".join(words[:n])
        if len(text) > LABEL_CHARACTERS:
            if n > 1:
                continue
            text = text[: LABEL_CHARACTERS - 1] + "…"
        half_width = 1.6 * (len(text) + len(text.encode())) + 5
        for up in (-1, 1):
            yield text, np.array([0, up * (size + LABEL_HEIGHT) / 2, half_width, LABEL_HEIGHT / 2])


def tree_chart(topics: Sequence[Topic], tree: Tree, selected: int | None = None) -> go.Figure:
    leaves = [topics[at] for at in tree.order]
    gaps = np.full((len(tree.heights), 1), np.nan)
    forks = {
        "type": "scatter",
        "mode": "lines",
        "x": np.hstack([tree.heights, gaps]).ravel(),
        "y": np.hstack([tree.places, gaps]).ravel(),
        "line": {"color": GREY, "width": 1.5},
        "hoverinfo": "skip",
    }
    n = len(leaves)
    points = _points(leaves, selected, np.zeros(n), np.arange(float(n)), np.full(n, 13.0))
    points["text"] = [" " + _name(leaf.label, leaf.number == selected) for leaf in leaves]
    top = max(float(tree.heights.max(initial=0)), 0.2)
    ticks = {"tickvals": np.arange(0, 6) / 5, "side": "top", "zeroline": False}
    return figure(
        [forks, points | {"textposition": "middle right"}],
        x=_("Jensen–Shannon distance at which topics join"),
        y=_("Topics"),
        height=max(LEAF_HEIGHT * n + 90, 240),
        hoverdistance=-1,  # so that a click on a name reaches its point
        xaxis=ticks | {"range": [1.04 * top, -0.85 * top], "fixedrange": True},
        yaxis={
            "range": [n - 0.4, -0.6],
            "showticklabels": False,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )


def _name(text: str, is_selected: bool) -> str:
    return f"<b>{literal(text, 40)}</b>" if is_selected else literal(text, 40)


def _points(
    topics: Sequence[Topic], selected: int | None, x: Floats, y: Floats, sizes: Floats
) -> dict[str, Any]:
    """Past a dozen topics colours are hard to tell apart, so only the selected one has its own."""
    chosen = np.array([topic.number == selected for topic in topics])
    colours = [
        topic_colour(topic.number) if len(topics) <= len(PALETTE) or is_chosen else GREY
        for topic, is_chosen in zip(topics, chosen, strict=True)
    ]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": x,
        "y": y,
        "customdata": [topic.number for topic in topics],
        "hovertext": [
            literal(topic.label, 60)
            + "<br>"
            + plural("Main topic of {n:,} document", "Main topic of {n:,} documents", topic.rows)
            for topic in topics
        ],
        "hoverinfo": "text",
        "marker": {
            "size": sizes,
            "color": list(map(translucent, colours, np.where(chosen, 0.75, 0.3), strict=True)),
            "opacity": 1,
            "line": {"color": colours, "width": np.where(chosen, 3, 1)},
        },
    }
