"""The three models' plate diagrams, as SVG in colours that read on white and on black."""

import math

from engine.charts.style import ACCENT, BAD, GREY

RADIUS = 24
PLACES = {
    "α": (45, 95), "θ": (160, 95), "z": (280, 95), "w": (385, 95), "φ": (535, 95),
    "β": (655, 95), "y": (280, 205), "η": (535, 205), "ν": (655, 205),
}  # fmt: skip
OBSERVED = "wy"
LDA_ARROWS = ("αθ", "θz", "zw", "φw", "βφ")
ARROWS: dict[str, tuple[str, ...]] = {
    "plsa": ("θz", "zw", "φw"),
    "lda": LDA_ARROWS,
    "medlda": (*LDA_ARROWS, "zy", "ηy", "νη"),
}
# Set or estimated, where the rest are drawn at random.
FIXED: dict[str, str] = {"plsa": "θφ", "lda": "αβ", "medlda": "αβν"}


def variables(model: str) -> list[str]:
    return [name for name in PLACES if name in "".join(ARROWS[model])]


def plate_diagram(model: str, chosen: str) -> str:
    labelled = model == "medlda"
    parts = [
        _plate("D", 110, 20, 350, 235 if labelled else 160),
        _plate("N", 235, 45, 205, 105),
        _plate("K", 490, 45, 100, 105),
        _plate("T", 490, 165, 100, 90) if labelled else "",
        *(_arrow(*pair) for pair in ARROWS[model]),
        *(_node(name, name in FIXED[model], name == chosen) for name in variables(model)),
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 265" width="700" height="265" '
        f'font-family="serif" font-size="24" text-anchor="middle">{"".join(parts)}</svg>'
    )


def _plate(name: str, x: int, y: int, width: int, height: int) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8" fill="{GREY}" '
        f'fill-opacity="0.08" stroke="{GREY}"/><text x="{x + width - 14}" y="{y + height - 8}" '
        f'font-size="18" fill="{GREY}">{name}</text>'
    )


def _arrow(start: str, end: str) -> str:
    (x, y), (to_x, to_y) = PLACES[start], PLACES[end]
    tip = math.hypot(to_x - x, to_y - y) - RADIUS - 2
    angle = math.degrees(math.atan2(to_y - y, to_x - x))
    return (
        f'<path transform="translate({x} {y}) rotate({angle})" fill="{GREY}" stroke="{GREY}" '
        f'stroke-width="2" d="M{RADIUS} 0H{tip}l-10 -4v8l10 -4"/>'
    )


def _node(name: str, fixed: bool, chosen: bool) -> str:
    (x, y), colour, seen = PLACES[name], BAD if chosen else ACCENT, name in OBSERVED
    return (
        f'<rect x="{x - RADIUS}" y="{y - RADIUS}" width="{2 * RADIUS}" height="{2 * RADIUS}" '
        f'rx="{4 if fixed else RADIUS}" fill="{colour if seen else "none"}" stroke="{colour}" '
        f'stroke-width="{4 if chosen else 2}"/><text x="{x}" y="{y + 7}" font-style="italic" '
        f'fill="{"white" if seen else colour}">{name}</text>'
    )
