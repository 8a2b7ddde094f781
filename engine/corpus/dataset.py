"""A table made ready for modelling, with every row accounted for.

Rows (the input) are cut into passages (spans of a row's text). The distinct passages are the
documents, which are the rows of `corpus.counts`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
lazy from scipy.sparse.csgraph import connected_components

from engine.base.arrays import Flags, Ints
from engine.base.errors import TopicscopeError
from engine.base.messages import N_, Message, Progress, _, message, no_progress
from engine.corpus.columns import Columns, check_columns, kept_rows
from engine.corpus.corrections import Correction, applicable, corrected
from engine.corpus.counts import Corpus
from engine.corpus.labels import Labels, parse_labels
from engine.corpus.reading import Reading
from engine.corpus.recipe import Recipe
from engine.corpus.values import parse_categories, parse_split
from engine.corpus.values.cells import matches
from engine.corpus.words.buffer import as_strings, numbered
from engine.corpus.words.counting import count_words
from engine.corpus.words.cutoffs import Cutoffs
from engine.corpus.words.lexicon import Lexicon, Phrase
from engine.corpus.words.rules import Rules

TITLE_CHARACTERS = 80


class Status(IntEnum):
    OK = 0
    NOT_CHOSEN = 1
    FILTERED = 2
    UNREADABLE = 3
    EMPTY = 4
    NO_WORDS = 5
    CUT_OFF = 6


REASONS = {
    Status.NOT_CHOSEN: N_("not in the selection"),
    Status.FILTERED: N_("left out by a filter"),
    Status.UNREADABLE: N_("no text could be read"),
    Status.EMPTY: N_("no text"),
    Status.NO_WORDS: N_("only stop words, numbers, links or boilerplate"),
    Status.CUT_OFF: N_("only words that are too rare or too common"),
}


@dataclass(frozen=True, eq=False)
class Dataset:
    reading: Reading
    columns: Columns
    recipe: Recipe  # as asked
    rules: Rules  # as resolved
    cutoffs: Cutoffs
    phrases: tuple[Phrase, ...]
    corpus: Corpus
    row_status: Ints  # (rows,) a Status
    passage_row: Ints  # (passages,) in input order; only those with a modelled word
    passage_start: Ints  # indexes into row_text(row)
    passage_end: Ints
    passage_document: Ints
    corrections: tuple[Correction, ...] = ()

    def __post_init__(self) -> None:
        passages = (self.passage_row, self.passage_start, self.passage_end, self.passage_document)
        if not (
            all(array.dtype.kind == "i" for array in (self.row_status, *passages))
            and all(array.shape == (self.passage_row.size,) for array in passages)
            and self.row_status.shape == (self.n_rows,)
            and _within(self.row_status, len(Status))
            and _within(self.passage_row, self.n_rows)
            and _within(self.passage_document, self.corpus.n_documents)
            and np.bincount(self.passage_document, minlength=self.corpus.n_documents).all()
            and all(len(phrase) == 3 for phrase in self.phrases)
            and self.columns.text
            and set(self.columns.text) <= set(self.reading.table.column_names)
        ):
            raise TopicscopeError("The saved documents are damaged. Read the files again.")

    @property
    def language(self) -> str:
        return self.rules.language

    @property
    def n_rows(self) -> int:
        return int(self.reading.table.num_rows)

    @cached_property
    def texts(self) -> pa.Array:
        """Each row's text; "" if it has none."""
        return joined_text(self.reading.table, self.columns)

    def row_text(self, row: int) -> str:
        return str(self.texts[int(row)].as_py())

    def row_title(self, row: int) -> str:
        """The row's title, or else the opening of its text."""
        return self.row_titles([row])[0]

    def row_titles(self, rows: Ints | list[int]) -> list[str]:
        rows = np.asarray(rows, np.int64)
        opening = pc.utf8_slice_codeunits(self.texts.take(rows), 0, 2 * TITLE_CHARACTERS)
        opening = pc.utf8_trim_whitespace(pc.replace_substring_regex(opening, r"\s+", " "))
        titles = pc.replace_substring_regex(opening, rf"^(.{{{TITLE_CHARACTERS}}}).+", r"\1…")
        if self.columns.title:
            titles = pc.coalesce(self.reading.table[self.columns.title].take(rows), titles)
        return list(titles.to_pylist())

    @cached_property
    def modelled(self) -> Flags:
        return self.row_status == Status.OK

    def row_reason(self, row: int) -> str:
        """Why a row that is not modelled was left out."""
        status = Status(self.row_status[row])
        problem = _problems(self.reading).get(row) if status == Status.UNREADABLE else None
        return str(problem) if problem else _(REASONS[status])

    def statuses(self) -> list[str]:
        """For each row, "ok" or why it was left out."""
        names = np.array(["ok", *(_(reason) for reason in REASONS.values())], object)
        statuses = names[self.row_status]
        for row, problem in _problems(self.reading).items():
            if self.row_status[row] == Status.UNREADABLE:
                statuses[row] = str(problem)
        return list(statuses)

    @cached_property
    def document_lengths(self) -> Ints:
        return self.corpus.counts.sum(axis=1)

    @cached_property
    def row_weights(self) -> sparse.csr_array:
        """Rows × documents. A modelled row sums to 1, shared out by its passages' tokens."""
        tokens = self.document_lengths[self.passage_document]
        totals = np.bincount(self.passage_row, tokens)
        return sparse.csr_array(
            (tokens / totals[self.passage_row], (self.passage_row, self.passage_document)),
            shape=(self.n_rows, self.corpus.n_documents),
        )

    @cached_property
    def document_passage(self) -> Ints:
        """The first passage of each document."""
        return np.unique(self.passage_document, return_index=True)[1]

    @cached_property
    def document_row(self) -> Ints:
        return self.passage_row[self.document_passage]

    def document_text(self, document: int) -> str:
        passage = self.document_passage[document]
        text = self.row_text(self.passage_row[passage])
        return text[self.passage_start[passage] : self.passage_end[passage]].strip()

    @cached_property
    def row_labels(self) -> Labels | None:
        """Rows that were filtered out are unlabelled, and their values are not classes."""
        if not self.columns.label:
            return None
        column = self.reading.table[self.columns.label]
        is_left_out = np.isin(self.row_status, (Status.NOT_CHOSEN, Status.FILTERED))
        labels = parse_labels(pc.if_else(is_left_out, None, column), self.columns.label_kind)
        fitting = applicable(self.corrections, self.reading.table, self.columns.label, labels)
        return corrected(labels, tuple(one for one in fitting if not is_left_out[one.row]))

    @cached_property
    def document_labels(self) -> Labels | None:
        """Repeats that disagree get the majority's label or the mean number; a tie, none."""
        labels = self.row_labels
        if labels is None:
            return None
        voters = (self.row_weights > 0).T.astype(labels.values.dtype)
        n_votes = (voters @ labels.labelled.astype(labels.values.dtype))[:, None]
        votes = voters @ np.nan_to_num(labels.values)
        is_tie = n_votes[:, 0] == 0
        if labels.kind == "number":
            values = votes / np.maximum(n_votes, 1)
        elif labels.kind == "classes":
            values = votes == votes.max(axis=1, keepdims=True)
            is_tie |= values.sum(axis=1) > 1
        else:
            values = 2 * votes > n_votes
            is_tie |= (2 * votes == n_votes).any(axis=1)
        return replace(labels, values=values.astype(labels.values.dtype)).without(is_tie)

    @cached_property
    def document_groups(self) -> Ints:
        """Documents share a group, numbered from 0, if a row or a source connects them."""
        owner = np.arange(self.n_rows)
        if self.columns.source:
            sources = parse_categories(self.reading.table[self.columns.source]).codes
            owner = np.where(sources >= 0, self.n_rows + sources, owner)
        n_documents = self.corpus.n_documents
        links = (self.passage_document, n_documents + owner[self.passage_row])
        n_nodes = n_documents + 2 * self.n_rows
        graph = sparse.csr_array((np.ones(len(links[0]), bool), links), shape=(n_nodes, n_nodes))
        return numbered(pa.array(connected_components(graph, directed=False)[1][:n_documents]))[0]

    @cached_property
    def document_is_test(self) -> Flags | None:
        """A document is held out if any of its rows is."""
        if not self.columns.split:
            return None
        is_test = parse_split(self.reading.table[self.columns.split])
        return self.row_weights.T @ is_test.astype(float) > 0

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.rules, self.corpus.vocabulary, self.phrases)

    def encode(self, texts: Iterable[str | None] | pa.Array) -> sparse.csr_array:
        """Texts × vocabulary: new texts, counted as the corpus was."""
        return self._lexicon.encode(as_strings(texts))

    def locate(self, text: str) -> tuple[Ints, Ints, Ints]:
        """The start and end in `text` of each modelled token, and its place in the vocabulary."""
        return self._lexicon.locate(text)


def build_dataset(
    reading: Reading,
    columns: Columns,
    recipe: Recipe = Recipe(),  # noqa: B008 - it is frozen
    progress: Progress = no_progress,
    *,
    rows: Ints | Flags | None = None,
) -> Dataset:
    """Count the words of a table. With `rows`, only of those; every row still keeps its number."""
    columns = check_columns(reading.table, columns)
    texts = joined_text(reading.table, columns)
    status = _status_before_counting(reading, columns, texts, rows)
    chosen = np.flatnonzero(status == Status.OK)
    if not len(chosen):
        raise TopicscopeError(
            "There is no text to model: none of the chosen rows has any in “{column}”. "
            "Choose another text column, or other rows.",
            column=", ".join(columns.text),
        )
    counted = count_words(
        texts if len(chosen) == len(texts) else texts.take(chosen), recipe, progress
    )
    passage_row = chosen[counted.spans[:, 0]]
    status[chosen] = np.where(counted.had_words, Status.CUT_OFF, Status.NO_WORDS)
    status[passage_row] = Status.OK
    progress(message("Counting the words"), 1.0)
    return Dataset(
        reading,
        columns,
        recipe,
        counted.rules,
        counted.cutoffs,
        counted.phrases,
        counted.corpus,
        status,
        passage_row,
        counted.spans[:, 1].copy(),
        counted.spans[:, 2].copy(),
        counted.documents,
    )


def warm_up() -> None:
    """Compile the kernels and load the Chinese dictionary before anyone is waiting."""
    count_words(as_strings(["one warm text", "预热文本"]), Recipe(), no_progress)


def _status_before_counting(
    reading: Reading, columns: Columns, texts: pa.Array, rows: Ints | Flags | None
) -> Ints:
    status = np.where(matches(texts, r"[^\s\p{Z}]"), Status.OK, Status.EMPTY).astype(np.int8)
    status[list(_problems(reading))] = Status.UNREADABLE
    if rows is not None:
        is_chosen = np.zeros(len(status), bool)
        is_chosen[rows] = True
        status[~is_chosen] = Status.NOT_CHOSEN
    status[~kept_rows(reading.table, columns.filters)] = Status.FILTERED
    return status


def _problems(reading: Reading) -> dict[int, Message]:
    return {int(row): problem for row, problem in reading.problems.items()}


def joined_text(table: pa.Table, columns: Columns) -> pa.Array:
    text, *others = (as_strings(table[name]) for name in columns.text)
    for other in others:
        gap = pc.if_else(pc.or_(pc.equal(text, ""), pc.equal(other, "")), "", "\n\n")
        text = pc.binary_join_element_wise(text, other, as_strings(gap))
    return text


def _within(numbers: Ints, limit: int) -> bool:
    return bool(((numbers >= 0) & (numbers < limit)).all())
