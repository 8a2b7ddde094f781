"""What the priors expect, beside what was found."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from engine.base.arrays import Floats
from engine.base.messages import _
from engine.charts.marks import Part, histogram, line
from engine.charts.style import ACCENT, BAD, GREY, figure, literal, topic_colour, translucent
from engine.statistics.simplex import cumulative_by_rank

RANKS_DRAWN = 80
PIECES_DRAWN = 12  # of a mixture; the rest are drawn as one


def topics_per_document(found: Floats, expected: Floats | None) -> go.Figure:
    series = [(_("Found"), found, ACCENT)]
    if expected is not None:
        series.insert(0, (_("The prior expects"), expected, GREY))
    used = np.flatnonzero(np.max([shares for _name, shares, _colour in series], axis=0) > 0.001)
    counts = np.arange(used[0], used[-1] + 1)
    traces = [
        {"type": "bar", "x": counts, "y": shares[counts], "name": name, "marker": {"color": colour}}
        for name, shares, colour in series
    ]
    return figure(
        traces,
        x=_("Topics that are a tenth or more of a document"),
        y=_("Share of documents"),
        showlegend=len(traces) > 1,
        xaxis={"dtick": 1},
        yaxis={"tickformat": ".0%"},
    )


def alpha_by_topic(numbers: Sequence[int], names: Sequence[str], alpha: Floats) -> go.Figure:
    bars = {
        "type": "bar",
        "x": [str(number) for number in numbers],
        "y": alpha,
        "marker": {"color": ACCENT},
        "hovertext": [literal(name) for name in names],
        "hovertemplate": "%{hovertext}: %{y:.3g}<extra></extra>",
    }
    y = _("How readily it is used (α)")
    return figure(
        [bars], x=_("Topic"), y=y, xaxis={"type": "category", "nticks": 20, "tickangle": 0}
    )


def mixtures(draws: Floats) -> go.Figure:
    """One bar for each (documents, topics) mixture, its largest topics first."""
    order = np.argsort(-draws, axis=1)[:, :PIECES_DRAWN]
    pieces = np.take_along_axis(draws, order, axis=1)
    pieces = np.c_[pieces, np.maximum(1 - pieces.sum(axis=1), 0)]
    colours = np.c_[np.vectorize(topic_colour)(order + 1), [translucent(GREY, 0.4)] * len(draws)]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": pieces.ravel(),
        "base": (pieces.cumsum(axis=1) - pieces).ravel(),
        "y": np.arange(1, len(draws) + 1).repeat(pieces.shape[1]),
        "marker": {"color": colours.ravel().tolist(), "line": {"color": "white", "width": 0.7}},
        "hovertext": [f"{piece:.0%}" for piece in pieces.ravel()],
        "hoverinfo": "text",
    }
    return figure(
        [bars],
        x=_("Share of the document, one colour for each topic"),
        y=_("Imagined document"),
        barmode="overlay",
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        yaxis={"autorange": "reversed", "dtick": 1, "showgrid": False},
    )


def concentration(found: Floats, imagined: Floats | None) -> go.Figure:
    """How quickly the likeliest words of (topics, V) distributions add up."""
    ranks = np.unique(np.geomspace(1, found.shape[1], RANKS_DRAWN).round().astype(int))

    def bundle(topics: Floats, name: str, colour: str) -> Part:
        heights = cumulative_by_rank(topics)[:, ranks - 1]
        gaps = np.full((len(topics), 1), np.nan)  # one trace, broken between its curves
        x, y = np.tile(np.r_[ranks, np.nan], len(topics)), np.c_[heights, gaps].ravel()
        return line(x, y, name, translucent(colour, 0.7), width=1.5)

    traces = [bundle(found, _("Found"), ACCENT)]
    if imagined is not None:
        traces.insert(0, bundle(imagined, _("Drawn from the prior"), BAD))
    return figure(
        traces,
        x=_("The topic's likeliest words"),
        y=_("Share of the topic that they hold"),
        showlegend=len(traces) > 1,
        xaxis={"type": "log", "dtick": 1},
        yaxis={"tickformat": ".0%"},
    )


def weights_against_prior(draws: Floats, variance: float, name: str) -> go.Figure:
    """The density of N(0, ν²), and a histogram of the posterior's draws."""
    spread = variance**0.5
    low, high = min(draws.min(), -4 * spread), max(draws.max(), 4 * spread)
    x, edges = np.linspace(-4 * spread, 4 * spread, 121), np.linspace(low, high, 81)
    prior = np.exp(-(x**2) / (2 * variance)) / (2 * np.pi * variance) ** 0.5
    unit = 1 / (draws.size * (edges[1] - edges[0]))
    traces = [
        histogram(draws.ravel(), edges, name, ACCENT, unit),
        line(x, prior, _("Prior"), GREY) | {"fill": "tozeroy", "fillcolor": translucent(GREY, 0.2)},
    ]
    return figure(traces, x=_("The sampler's weight (η)"), y=_("Density"), showlegend=True)
