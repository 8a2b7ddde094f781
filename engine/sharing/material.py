"""What a report or a story is made from, and what of that it may reveal."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.analysis.analysis import Analysis, Topic
from engine.analysis.documents.row_facts import date_choice
from engine.analysis.edits import Quotation, Theme
from engine.analysis.storage.register import Record
from engine.analysis.storage.store import Store, result_of
from engine.analysis.storage.topics_file import Packed
from engine.analysis.topics.quotations import theme_quotations, topic_quotations
from engine.analysis.trends.trends import Trend, topic_trends
from engine.base.messages import _
from engine.fitting.evaluation import Evaluation

LONGEST_TITLE = 80


@dataclass(frozen=True)
class Withheld:
    text: bool = False
    notes: bool = False
    pins: bool = False
    columns: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Look:
    """Subtopics: of a topic, or else of some other choice of documents."""

    analysis: Analysis
    topic: int | None
    looks: tuple[Look, ...]


class Quote(NamedTuple):
    text: str
    source: str


@dataclass(frozen=True, eq=False)
class Material:
    """Whatever can be withheld is read through here, so that none of it slips into a file."""

    analysis: Analysis
    evaluation: Evaluation | None = None
    looks: tuple[Look, ...] = ()
    withheld: Withheld = field(default_factory=Withheld)

    def shows(self, column: str | None) -> bool:
        return column is not None and column not in self.withheld.columns

    @property
    def shows_text(self) -> bool:
        return not self.withheld.text and all(map(self.shows, self.analysis.dataset.columns.text))

    @property
    def shows_pins(self) -> bool:
        """A pinned chart is a picture, and may show any column."""
        return not self.withheld.pins and not self.withheld.columns

    @property
    def shows_classifier(self) -> bool:
        analysis = self.analysis
        return bool(analysis.model.classifier) and self.shows(analysis.dataset.columns.label)

    @property
    def trend(self) -> Trend | None:
        return topic_trends(self.analysis) if self.shows(date_choice(self.analysis)[0]) else None

    def note(self, topic: Topic) -> str:
        return "" if self.withheld.notes else topic.note

    def quotes(self, subject: Topic | Theme, n: int, within: Analysis | None = None) -> list[Quote]:
        """`within` is the analysis of a subtopic."""
        analysis = within or self.analysis
        if not self.shows_text or not all(map(self.shows, analysis.dataset.columns.text)):
            return []
        if isinstance(subject, Theme):
            found = theme_quotations(analysis, subject, n)
        else:
            found = topic_quotations(analysis, subject, n)
        return [Quote(str(one), self._source(one)) for one in found]

    def _source(self, quotation: Quotation) -> str:
        dataset, row = self.analysis.dataset, _("row {row:,}", row=quotation.row + 1)
        if not self.shows(dataset.columns.title):
            return row
        title = dataset.reading.table[dataset.columns.title][quotation.row].as_py()
        return f"{title[:LONGEST_TITLE]} · {row}" if title else row


def stored_looks(store: Store, record: Record) -> tuple[Look, ...]:
    return tuple(
        Look(store.analysis(child), result_of(child).plan.inside, stored_looks(store, child))
        for child in reversed(store.children(record))
        if child.result
    )


def packed_looks(packed: list[Packed], parent: int = 0) -> tuple[Look, ...]:
    return tuple(
        Look(one.analysis, one.entry.inside, packed_looks(packed, place))
        for place, one in enumerate(packed)
        if one.entry.parent == parent
    )
