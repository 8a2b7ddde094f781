"""The user's layer over a fit that never changes. Topics go by their numbers, from 1."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from engine.analysis.story import Story
from engine.base import limits
from engine.base.errors import TopicscopeError
from engine.corpus.corrections import Correction


@dataclass(frozen=True)
class Quotation:
    row: int  # counted from 0
    text: str  # exactly as it stands in the row
    cut_before: bool = False  # it begins or ends within a sentence
    cut_after: bool = False

    def __str__(self) -> str:
        return "…" * self.cut_before + " ".join(self.text.split()) + "…" * self.cut_after


@dataclass(frozen=True)
class Theme:
    name: str
    words: tuple[str, ...]  # words or phrases; a final * stands for any ending

    def __post_init__(self) -> None:
        if sum(map(len, self.words)) > limits.MAX_THEME_CHARACTERS:
            raise TopicscopeError(
                "A theme's words may have at most {limit:,} characters in all. Split it in two.",
                limit=limits.MAX_THEME_CHARACTERS,
            )


@dataclass(frozen=True, kw_only=True)
class Edits:
    names: dict[int, str] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    merged_into: dict[int, int] = field(default_factory=dict)  # always a lower, unmerged number
    hidden: tuple[int, ...] = ()
    pinned: dict[int, tuple[Quotation, ...]] = field(default_factory=dict)
    rejected: tuple[Quotation, ...] = ()  # never to be quoted
    themes: dict[int, Theme] = field(default_factory=dict)
    junk: tuple[str, ...] = ()  # words for the next training to leave out
    corrections: tuple[Correction, ...] = ()  # of labels; the next training learns from them
    story: Story = field(default_factory=Story)

    def renamed(self, topic: int, name: str) -> Edits:
        """A blank name brings the automatic one back."""
        return replace(self, names=_with_text(self.names, topic, " ".join(name.split())))

    def annotated(self, topic: int, note: str) -> Edits:
        return replace(self, notes=_with_text(self.notes, topic, note.strip()))

    def hiding(self, topic: int, hidden: bool = True) -> Edits:
        others = set(self.hidden) - {topic}
        return replace(self, hidden=tuple(sorted(others | {topic} if hidden else others)))

    def pinning(self, topic: int, quotation: Quotation, pinned: bool = True) -> Edits:
        others = tuple(one for one in self.pinned.get(topic, ()) if one != quotation)
        return self._with_pins(topic, others + (quotation,) * pinned)

    def _with_pins(self, topic: int, quotations: Iterable[Quotation]) -> Edits:
        pinned = {**self.pinned, topic: tuple(dict.fromkeys(quotations))}
        return replace(self, pinned={number: pins for number, pins in pinned.items() if pins})

    def rejecting(self, quotation: Quotation) -> Edits:
        return replace(self, rejected=(*self.rejected, quotation))

    def with_theme(self, key: int, theme: Theme | None) -> Edits:
        """None deletes it."""
        themes = {**self.themes, key: theme}
        return replace(self, themes={number: kept for number, kept in themes.items() if kept})

    def marking_junk(self, words: Iterable[str], junk: bool = True) -> Edits:
        marked = tuple(words)
        others = tuple(word for word in self.junk if word not in marked)
        return replace(self, junk=others + marked * junk)

    def merged(self, one: int, other: int) -> Edits:
        """The lower number stays, with whichever name was given, both notes and all pins."""
        kept, gone = sorted(self.merged_into.get(topic, topic) for topic in (one, other))
        if kept == gone:
            return self
        moved = {topic: kept if into == gone else into for topic, into in self.merged_into.items()}
        notes = "\n\n".join(self.notes[topic] for topic in (kept, gone) if topic in self.notes)
        return (
            replace(self, merged_into={**moved, gone: kept})
            .renamed(kept, self.names.get(kept) or self.names.get(gone, ""))
            .annotated(kept, notes)
            ._with_pins(kept, self.pinned.get(kept, ()) + self.pinned.get(gone, ()))
            .hiding(kept, kept in self.hidden and gone in self.hidden)
        )

    def renumbered(self, successors: dict[int, int]) -> Edits:
        """These edits for a retrained model, given the new number of each topic that lives on."""

        def carried[T](by_topic: dict[int, T]) -> dict[int, T]:
            return {successors[old]: text for old, text in by_topic.items() if old in successors}

        edits = replace(
            self,
            names=carried(self.names),
            notes=carried(self.notes),
            pinned=carried(self.pinned),
            merged_into={},
            story=self.story.renumbered(successors),
            hidden=tuple(successors[old] for old in self.hidden if old in successors),
        )
        for gone, kept in self.merged_into.items():
            if gone in successors and kept in successors:
                one, other = successors[gone], successors[kept]
                edits = edits.renamed(one, "").annotated(one, "")._with_pins(one, ())
                edits = edits.hiding(one, kept in self.hidden).merged(one, other)
        return edits


def _with_text(texts: dict[int, str], topic: int, text: str) -> dict[int, str]:
    return {number: value for number, value in {**texts, topic: text}.items() if value}
