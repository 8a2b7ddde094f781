"""The user's changes to the story that the presentation, the report and the slides all tell.

Steps go by keys: "map", "topic-3", "pin-1". Which of them exist depends on the analysis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.base import limits
from engine.base.errors import TopicscopeError


@dataclass(frozen=True)
class Pin:
    """A chart as it was when it was pinned. In someone else's file, it may hold anything."""

    caption: str
    how_to_read: str
    figure: str  # Plotly's JSON
    names: dict[int, str] = field(default_factory=dict)  # of the topics then, to follow renames


@dataclass(frozen=True, kw_only=True)
class Story:
    order: tuple[str, ...] = ()  # empty until a step is moved
    dropped: tuple[str, ...] = ()
    topics: tuple[int, ...] = ()  # that get a step though they are not among the largest
    pins: dict[int, Pin] = field(default_factory=dict)

    def __post_init__(self) -> None:
        size = sum(len(pin.figure) for pin in self.pins.values())
        if size > limits.MAX_PINNED_CHARACTERS or len(self.pins) > limits.MAX_PINS:
            raise TopicscopeError(
                "The story has no room for another chart. Remove a pinned one first."
            )

    def arranged(self, usual: Sequence[str]) -> list[str]:
        """`usual` in the user's order. A step that is new follows the one it usually follows."""
        keys = [key for key in dict.fromkeys(self.order) if key in usual]
        for place, key in enumerate(usual):
            if key not in keys:
                keys.insert(keys.index(usual[place - 1]) + 1 if place else 0, key)
        return keys

    def moved(self, key: str, by: int, usual: Sequence[str]) -> Story:
        keys = self.arranged(usual)
        place = keys.index(key)
        keys.insert(max(place + by, 0), keys.pop(place))
        return replace(self, order=tuple(keys))

    def dropping(self, key: str, dropped: bool = True) -> Story:
        others = tuple(other for other in self.dropped if other != key)
        return replace(self, dropped=others + (key,) * dropped)

    def with_topic(self, number: int) -> Story:
        return replace(self, topics=(*self.topics, number)).dropping(topic_key(number), False)

    def pinning(self, pin: Pin) -> Story:
        return replace(self, pins={**self.pins, max(self.pins, default=0) + 1: pin})

    def captioned(self, number: int, caption: str) -> Story:
        if number not in self.pins or not caption.strip():
            return self
        pin = replace(self.pins[number], caption=caption.strip())
        return replace(self, pins={**self.pins, number: pin})

    def unpinning(self, number: int) -> Story:
        pins = {other: pin for other, pin in self.pins.items() if other != number}
        order = tuple(key for key in self.order if key != pin_key(number))
        return replace(self, pins=pins, order=order).dropping(pin_key(number), False)

    def renumbered(self, successors: dict[int, int]) -> Story:
        """For a retrained model. Pinned charts show the old fit, and stay with it."""
        new_keys = {topic_key(old): topic_key(new) for old, new in successors.items()}

        def carried(keys: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(
                new_keys.get(key, key) for key in keys if key in new_keys or "-" not in key
            )

        topics = tuple(successors[old] for old in self.topics if old in successors)
        return Story(order=carried(self.order), dropped=carried(self.dropped), topics=topics)


def topic_key(number: int) -> str:
    return f"topic-{number}"


def pin_key(number: int) -> str:
    return f"pin-{number}"
