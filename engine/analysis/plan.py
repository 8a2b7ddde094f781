"""Everything that decides an analysis, from the files to the seed; and where its result lies."""

from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

import msgspec

from engine.analysis.storage.shelf import digest
from engine.corpus.columns import Columns
from engine.corpus.corrections import Correction
from engine.corpus.reading import ReadOptions
from engine.corpus.recipe import Recipe
from engine.fitting.settings import Settings


@dataclass(frozen=True)
class Upload:
    name: str
    key: str


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What can be chosen in the dashboard or written in a settings file."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    columns: Columns | None = None  # None: as proposed
    words: Recipe = field(default_factory=Recipe)
    training: Settings = field(default_factory=Settings)
    rows: tuple[int, ...] | None = None  # model only these, counted from 0
    corrections: tuple[Correction, ...] = ()  # of labels

    @property
    def recipe(self) -> Recipe:
        return replace(self.words, for_prediction=self.training.learns_labels)


@dataclass(frozen=True, kw_only=True)
class Plan:
    choices: Choices = field(default_factory=Choices)
    uploads: tuple[Upload, ...] = ()
    table: str | None = None  # in place of uploads: the key of a table that is already read
    inside: int | None = None  # the number of the parent's topic that this looks inside
    after: int | None = None  # the id of the analysis that this retrains, and inherits names from
    warm: bool = False  # go on from that one's topics, which then keep their numbers

    @property
    def reading_key(self) -> str:
        return self.table or digest(self.uploads, self.choices.reading)

    @property
    def dataset_key(self) -> str:
        chosen = self.choices
        parts = (chosen.columns, chosen.recipe, chosen.rows, *chosen.corrections)
        return digest(self.reading_key, *parts)

    def choosing(self, **changes: object) -> Plan:
        return replace(self, choices=replace(self.choices, **changes))  # type: ignore[arg-type]


@dataclass(frozen=True, kw_only=True)
class Result:
    """A finished fit. The keys are kept, not derived again, so that any later version finds it."""

    plan: Plan
    reading: str
    dataset: str
    model: str
    evaluation: str  # on the shelf once the folds have run


def rebased(seen: Any, wanted: Any, latest: Any) -> Any:
    """`latest`, changed as `wanted` changes `seen`: so that one tab keeps another's choices."""
    if latest == seen:
        return wanted
    if wanted == seen:
        return latest
    values = (seen, wanted, latest)
    if all(isinstance(value, tuple) for value in values):
        before = set(seen)
        removed, added = before - set(wanted), [item for item in wanted if item not in before]
        return tuple(item for item in dict.fromkeys([*latest, *added]) if item not in removed)
    if all(map(is_dataclass, values)):
        parts = {f.name: rebased(*(getattr(v, f.name) for v in values)) for f in fields(latest)}
        return replace(latest, **parts)
    return wanted


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def from_json[T](text: str | bytes, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind)
