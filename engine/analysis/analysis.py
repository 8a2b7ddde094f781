"""A dataset, a fit and the user's edits, read as one. Every page and export starts here."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from engine.analysis.edits import Edits
from engine.analysis.naming import as_written, automatic_names
from engine.analysis.plan import Choices
from engine.analysis.storage.shelf import Memory
from engine.base.arrays import Floats, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import current_language
from engine.corpus.dataset import Dataset
from engine.models.result import TopicModel
from engine.statistics.relevance import relevant_words

WORDS_PER_TOPIC = 15


@dataclass(frozen=True)
class Topic:
    number: int  # its identity, on every page and in every export
    column: int  # its place in the analysis's arrays
    members: tuple[int, ...]  # the model's topics that it stands for, counted from 0
    name: str
    words: tuple[str, ...]
    share: float  # of all words
    rows: int  # how many are mainly about it
    rows_range: tuple[int, int]  # the same count, least and most across the chains
    hidden: bool
    note: str

    @property
    def label(self) -> str:
        return f"{self.number} · {self.name}"


@dataclass(frozen=True, eq=False)
class Analysis:
    """Its arrays have one column for each of `topics`: merged ones added up, hidden ones kept."""

    title: str
    choices: Choices
    dataset: Dataset
    model: TopicModel
    edits: Edits = field(default_factory=Edits)
    key: str = ""  # tells this fit's entries in `memory` from others'
    memory: Memory = field(default_factory=Memory)

    def __post_init__(self) -> None:
        corpus, merges = self.dataset.corpus, self.edits.merged_into
        sizes = (len(self.model.doc_topic), self.model.topic_word.shape[1])
        if sizes != (corpus.n_documents, corpus.n_words) or not all(
            1 <= kept < gone <= self.model.n_topics and kept not in merges
            for gone, kept in merges.items()
        ):
            raise TopicscopeError("The analysis is damaged: its parts do not fit together.")

    def remembered[T](self, name: Hashable, compute: Callable[[], T]) -> T:
        """Compute once what depends on the fit and its merges, but not on names or other edits."""
        merges = tuple(sorted(self.edits.merged_into.items()))
        key = (self.key, merges, name, current_language())  # it may hold a sentence or a figure
        return self.memory.remembered(key, compute)

    @cached_property
    def column_of(self) -> Ints:
        """For each of the model's own topics, the column that stands for it."""
        numbers = [self.edits.merged_into.get(n, n) for n in range(1, self.model.n_topics + 1)]
        return np.unique(numbers, return_inverse=True)[1]

    def merge(self, by_topic: Floats) -> Floats:
        """Add up merged topics along the last axis, which has the model's own topics."""
        if not self.edits.merged_into:
            return by_topic
        return by_topic @ np.eye(self.column_of.max() + 1, dtype=by_topic.dtype)[self.column_of]

    @cached_property
    def topic_shares(self) -> Floats:
        return self.merge(self.model.topic_shares)

    @property
    def topic_word(self) -> Floats:
        def compute() -> Floats:
            weights = np.maximum(self.model.topic_shares, 1e-12)
            return (self.merge(self.model.topic_word.T * weights) / self.merge(weights)).T

        if not self.edits.merged_into:
            return self.model.topic_word
        return self.remembered("topic_word", compute)

    @property
    def word_shares(self) -> Floats:
        """(V,) each word's share of the corpus, as the model has it."""
        return self.remembered("word_shares", lambda: self.topic_shares @ self.topic_word)

    @property
    def row_shares(self) -> Floats:
        """(rows, topics). A row's passages count by their length; a row left out is all zeros."""
        weights, shares = self.dataset.row_weights, self.model.doc_topic
        return self.remembered(
            "row_shares", lambda: self.merge(weights.astype(shares.dtype) @ shares)
        )

    @property
    def main_column(self) -> Ints:
        """For each row, the column of its largest topic, or -1 if it was left out."""
        return self.remembered(
            "main_column",
            lambda: np.where(self.dataset.modelled, self.row_shares.argmax(axis=1), -1),
        )

    def _rows_by_chain(self) -> Ints:
        """(chains, topics): how many rows are mainly about each topic, the shown chain first."""
        modelled, n_columns = self.dataset.modelled, len(self.topic_shares)
        mains = [self.main_column[modelled]]
        for trace in self.model.traces[1:]:
            votes = sparse.eye_array(n_columns, format="csr")[self.column_of[trace.main_topic]]
            mains.append((self.dataset.row_weights[modelled] @ votes).toarray().argmax(axis=1))
        return np.array([np.bincount(main, minlength=n_columns) for main in mains])

    def _top_words(self) -> list[tuple[str, ...]]:
        corpus = self.dataset.corpus
        best = relevant_words(self.topic_word, self.topic_shares, WORDS_PER_TOPIC, corpus.muted)
        return [tuple(corpus.vocabulary[word] for word in words) for words in best]

    def _automatic_names(self) -> list[str]:
        words = self.remembered("top_words", self._top_words)
        return self.remembered("names", lambda: automatic_names(as_written(self.dataset, words)))

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        words = self.remembered("top_words", self._top_words)
        names = replace(self, edits=Edits())._automatic_names()  # a merge changes no name
        rows = self.remembered("rows_by_chain", self._rows_by_chain)
        topics = []
        for column, share in enumerate(self.topic_shares):
            members = tuple(np.flatnonzero(self.column_of == column).tolist())
            number = members[0] + 1
            topics.append(
                Topic(
                    number=number,
                    column=column,
                    members=members,
                    name=self.edits.names.get(number, names[number - 1]),
                    words=words[column],
                    share=float(share),
                    rows=int(rows[0, column]),
                    rows_range=(int(rows[:, column].min()), int(rows[:, column].max())),
                    hidden=number in self.edits.hidden,
                    note=self.edits.notes.get(number, ""),
                )
            )
        return tuple(topics)

    @cached_property
    def visible_topics(self) -> tuple[Topic, ...]:
        """Those not hidden; with every one hidden, all of them, so that no view is empty."""
        return tuple(topic for topic in self.topics if not topic.hidden) or self.topics

    def topic(self, number: int) -> Topic | None:
        """The topic with this number, or the one that it was merged into."""
        in_range = 1 <= number <= self.model.n_topics
        return self.topics[self.column_of[number - 1]] if in_range else None
