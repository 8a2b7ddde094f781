"""Figures as plain JSON values, and pinned ones made safe to draw."""

import base64
import html
import json
import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.analysis.analysis import Analysis
from engine.analysis.story import Pin
from engine.charts.style import PALETTE, literal

Spec = dict[str, Any]

HOVERS = ("hovertext", "hovertemplate", "customdata")
LARGEST_WITH_HOVERS = 100_000  # characters; a pin is saved again with every edit

# What a pin may hold. Images, maps, buttons and templates are not here: they can fetch things.
_TRACE_TYPES = {"scatter": "scatter", "scattergl": "scatter", "bar": "bar", "heatmap": "heatmap"}
_LAYOUT = re.compile(
    r"[xy]axis\d?|annotations|shapes|legend|showlegend|height|barmode|bargap|colorway|hovermode"
)
_KEY = re.compile(r"(?!constructor$|prototype$|family$|bdata$)[a-z][a-z0-9_]*")
# Plotly's text may hold links and styles. Only bare formatting is let through.
_ACTIVE = re.compile(r"<(?!/?(?:b|i|br|sub|sup|extra)>)|(?<=url)\(|[\\$]", re.IGNORECASE)


def plain_figure(figure: go.Figure) -> Spec:
    """Only lists, dictionaries, text and finite numbers, with no theme."""
    spec = figure.to_dict()
    spec["layout"].pop("template", None)
    return dict(_plain(spec | {"layout": {"colorway": PALETTE} | spec["layout"]}))


def _plain(value: Any) -> Any:
    if isinstance(value, dict) and "bdata" in value:  # how Plotly packs an array of numbers
        shape = [int(size) for size in str(value.get("shape", -1)).split(",")]
        value = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    return value if isinstance(value, int | None) else str(value)


def pin_of(analysis: Analysis, figure: go.Figure, caption: str, how_to_read: str) -> Pin:
    spec = _harmless(plain_figure(figure))
    if len(json.dumps(spec)) > LARGEST_WITH_HOVERS:
        spec = without_hovers(spec)
    text = json.dumps(spec, ensure_ascii=False, separators=(",", ":"))
    return Pin(caption, how_to_read, text, {topic.number: topic.name for topic in analysis.topics})


def pinned_figure(analysis: Analysis, pin: Pin) -> Spec | None:
    """Safe to draw, and with the topics' present names. None if it is no figure at all."""
    try:
        spec = _harmless(_plain(json.loads(pin.figure)))
        for topic in analysis.topics:
            if (old := pin.names.get(topic.number, topic.name)) != topic.name:
                spec = _each_text(spec, _renaming(topic.number, old, topic.name))
    except ValueError, TypeError, LookupError, AttributeError, RecursionError:
        return None
    return spec if spec["data"] else None


def without_hovers(spec: Spec) -> Spec:
    """Hover text is where a chart of documents keeps their titles."""
    data = [{key: part for key, part in t.items() if key not in HOVERS} for t in spec["data"]]
    return spec | {"data": [trace | {"hoverinfo": "skip"} for trace in data]}


def _harmless(spec: Spec) -> Spec:
    data = [
        trace | {"type": _TRACE_TYPES[trace["type"]]}
        for trace in spec["data"]
        if trace.get("type") in _TRACE_TYPES
    ]
    layout = {key: part for key, part in spec["layout"].items() if _LAYOUT.fullmatch(key)}
    return _each_text(
        {"data": data, "layout": layout},
        lambda text: _ACTIVE.sub(lambda sign: f"&#{ord(sign[0])};", text),
    )


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(part, change) for key, part in value.items() if _KEY.fullmatch(key)}
    if isinstance(value, list):
        return [_each_text(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


def _renaming(number: int, old: str, new: str) -> Callable[[str], str]:
    """A chart shows a name after its number or alone, and whole or cut short."""
    pairs = ((f"{number} · {old}", f"{number} · {new}"), (old, new))

    def rename(text: str) -> str:
        shown = as_text(text)
        for before, after in pairs:
            if shown == before or (len(shown) > 9 and before[: len(shown) - 1] + "…" == shown):
                return literal(after, max(len(shown), 24))
        return text.replace(literal(pairs[0][0]), literal(pairs[0][1]))

    return rename


def as_text(plotly_text: object) -> str:
    """What Plotly would show for a title, a tick or a label."""
    return html.unescape(re.sub(r"<[^>]*>", "", str(plotly_text).replace("<br>", " "))).strip()


def letters_wide(text: str) -> int:
    """A Chinese sign is as wide as two letters."""
    return (len(text) + len(text.encode(errors="replace"))) // 2
