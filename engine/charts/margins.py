"""Held-out margins and errors, and how one score adds up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.analysis.verdict import rounded
from engine.base.arrays import Floats, Ints
from engine.base.messages import _
from engine.charts.marks import guide, histogram, line, named_rows
from engine.charts.style import ACCENT, BAD, GREY, PALETTE, figure, literal, translucent
from engine.statistics.classification import Coverage, hinge

BARS = 50
LOSS = PALETTE[1]
MOST_DOTS = 3_000


def margin_distribution(margins: Floats, margin: float) -> go.Figure:
    low, high = float(margins.min(initial=0)), float(margins.max(initial=margin))
    width = (high - low) / BARS
    edges = width * np.arange(np.floor(low / width), np.floor(high / width) + 2)  # one is at 0
    corners = np.array([edges[0], margin, edges[-1]])
    loss = line(corners, hinge(corners, margin), _("Hinge loss"), LOSS, dash="dash")
    traces = [
        histogram(margins[margins < 0], edges, _("Wrong"), BAD),
        histogram(margins[margins >= 0], edges, _("Right"), ACCENT),
        loss | {"yaxis": "y2"},
    ]
    return figure(
        traces,
        x=_("Margin: how far on the right side of the boundary"),
        y=_("Documents"),
        height=380,
        showlegend=True,
        barmode="overlay",
        yaxis={"range": [0, 1.12 * max(bars["y"].max() for bars in traces[:2])]},
        shapes=[
            guide(x=0, text=_("Boundary"), before=True),
            guide(x=margin, text=f"ℓ = {margin:g}"),
        ],
        yaxis2={
            "title": {"text": _("Hinge loss")},
            "overlaying": "y",
            "side": "right",
            "rangemode": "tozero",
            "tickmode": "auto",
            "showgrid": False,
            "automargin": True,
        },
    )


def predicted_against_actual(
    actual: Floats, predicted: Floats, rows: Ints, epsilon: float
) -> go.Figure:
    shown = slice(None, None, 1 + len(rows) // MOST_DOTS)
    ends = np.array([min(actual.min(), predicted.min()), max(actual.max(), predicted.max())])
    band = line(
        np.r_[ends, ends[::-1]],
        np.r_[ends - epsilon, ends[::-1] + epsilon],
        _("Within ε = {epsilon}", epsilon=rounded(epsilon)),
        GREY,
        width=1,
    )
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": actual[shown],
        "y": predicted[shown],
        "customdata": (rows[shown] + 1).tolist(),
        "name": _("Documents"),
        "marker": {"color": translucent(ACCENT, 0.45), "size": 7},
        "hovertemplate": _("Row {row}", row="%{customdata}") + ": %{x} → %{y:.4~r}<extra></extra>",
    }
    band |= {"fill": "toself", "fillcolor": translucent(GREY, 0.3), "hoverinfo": "skip"}
    return figure([band, dots], x=_("Actual"), y=_("Predicted"), height=440, showlegend=True)


def error_and_bound(steps: Ints, error: Floats, bound: Floats, *, is_number: bool) -> go.Figure:
    names = (_("Mean error"), _("Loss + ε"))
    if not is_number:
        names = (_("Training error"), _("Hinge loss ÷ ℓ"))
    return figure(
        [line(steps, bound, names[1], LOSS), line(steps, error, names[0], ACCENT)],
        x=_("Sweeps over the documents"),
        y=_("Error") if is_number else _("Share of yes-or-no decisions"),
        height=300,
        showlegend=True,
        yaxis={"rangemode": "tozero", "tickformat": "" if is_number else ".3~%"},
    )


def accuracy_against_coverage(curve: Coverage, chosen: tuple[float, float] | None) -> go.Figure:
    """`chosen` is a share and its accuracy."""
    hover = _(
        "Margin {margin}: {share} of documents, {accuracy} right",
        margin="%{customdata:.3g}",
        share="%{x:.0%}",
        accuracy="%{y:.1%}",
    )
    trace = line(curve.share, curve.accuracy, "", ACCENT)
    traces = [trace | {"customdata": curve.thresholds, "hovertemplate": hover + "<extra></extra>"}]
    if chosen:
        dot = {"type": "scatter", "mode": "markers", "marker": {"size": 14, "color": BAD}}
        traces.append(dot | {"x": chosen[:1], "y": chosen[1:], "hoverinfo": "skip"})
    return figure(
        traces,
        x=_("Documents labelled, the surest first"),
        y=_("Accuracy on those"),
        xaxis={"tickformat": ".0%", "range": [0, 1.02]},
        yaxis={"tickformat": ".3~%"},
    )


def waterfall(
    names: Sequence[str], amounts: Sequence[float], total: str, sides: tuple[str, str]
) -> go.Figure:
    """It starts at the first amount, and ends on their sum. `sides` name right and left."""
    values = np.array([*amounts, sum(amounts)])
    bases = np.r_[0, np.cumsum(amounts)[:-1], 0]
    colours = [GREY, *(ACCENT if amount >= 0 else BAD for amount in amounts[1:]), GREY]
    steps = ["+" * (amount > 0) + rounded(amount) for amount in map(float, amounts[1:])]
    texts = [rounded(values[0], 4), *steps, rounded(values[-1], 4)]
    ticks = [*(literal(name, 30) for name in names), f"<b>{literal(total)}</b>"]
    bars: dict[str, Any] = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "base": bases,
        "marker": {"color": colours},
        "text": texts,
        "textposition": "outside",
        "hovertext": [literal(name) for name in (*names, total)],
        "hoverinfo": "text",
    }
    ends = np.cumsum(amounts)
    if np.abs(ends).min() < np.ptp(ends):  # or else the way from zero would dwarf every step
        ends = np.r_[ends, 0]
    room = 0.25 * np.ptp(ends) or 1
    return figure(
        [bars | {"y": np.arange(len(values))}],
        x=f"← {literal(sides[1], 26)}  ·  {literal(sides[0], 26)} →",
        y=_("Topic"),
        height=90 + 32 * len(values),
        xaxis={"range": [ends.min() - room, ends.max() + room], "zeroline": True},
        yaxis=named_rows(ticks),
    )
