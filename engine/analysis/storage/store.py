"""The store: the register and the shelf together, and the way from a plan to a saved fit."""

import hashlib
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.analysis.analysis import Analysis
from engine.analysis.edits import Edits
from engine.analysis.inheritance import word_map
from engine.analysis.plan import Choices, Plan, Result, Upload, from_json, to_json
from engine.analysis.storage.register import MACHINE_OWNER, Record, Register
from engine.analysis.storage.shelf import Shelf, digest
from engine.base import compiling, limits
from engine.base.disk import clear_leftovers
from engine.base.errors import TopicscopeError
from engine.base.messages import Progress, message, no_progress
from engine.corpus.columns import propose_columns
from engine.corpus.dataset import Dataset, build_dataset
from engine.corpus.reading import Reading, Source, read
from engine.fitting.evaluation import Evaluation
from engine.fitting.kinds import KINDS
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.topic_count import TopicSearch
from engine.fitting.train import (
    check_fit_size,
    evaluate_fit,
    search_topics,
    train,
    train_as_found,
)
from engine.models.result import TopicModel

TOPIC_SEARCH = "topic search"


def file_digest(stream: BinaryIO) -> str:
    stream.seek(0)
    key = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    stream.seek(0)
    return key


def result_of(record: Record) -> Result:
    if record.result is None:
        raise TopicscopeError("This analysis has no topics yet. Train it first.")
    return from_json(record.result, Result)


class Store:
    def __init__(self, folder: Path) -> None:
        clear_leftovers(folder)
        self.register = Register(folder)
        self.shelf = Shelf(folder / "shelf")

    def check_room(self, owner: str, more: int = 0) -> None:
        if owner == MACHINE_OWNER:
            return
        used = sum(map(self.shelf.size, self.register.held_by(owner)))
        if used + more > limits.MAX_DISK_PER_VISITOR:
            raise TopicscopeError(
                "This would take you past the {limit:g} GB that each visitor may keep here. "
                "Delete an analysis on Home to make room.",
                limit=limits.MAX_DISK_PER_VISITOR / limits.GB,
            )

    def keep_upload(self, record: Record, upload: Upload, stream: BinaryIO) -> None:
        with self.deleted_on_failure(record):
            self.register.hold(record.id, upload.key)
            if not self.shelf.has(upload.key):
                with self.shelf.writing(upload.key) as copy:
                    shutil.copyfileobj(stream, copy)

    @contextmanager
    def deleted_on_failure(self, record: Record) -> Iterator[None]:
        """For a new analysis, which is no use until its documents are in."""
        try:
            yield
        except BaseException:
            self.delete(record)
            raise

    def keep[T](self, record: Record, key: str, value: T, omit: tuple[str, ...] = ()) -> T:
        self.register.hold(record.id, key)
        self.shelf.put(key, value, omit)
        if not self.register.find(id=record.id):  # asked last, since it may go during the write
            self.register.remove_unless_held(key, self.shelf.remove)
            raise TopicscopeError("The analysis was deleted.")
        return value

    def reading(self, record: Record, plan: Plan, progress: Progress = no_progress) -> Reading:
        found = self.shelf.get(plan.reading_key, Reading)
        if found is not None:
            return found
        sources = [Source(upload.name, self.shelf.path(upload.key)) for upload in plan.uploads]
        # A table with a file missing would be kept, and answer for the whole upload ever after.
        if not sources or not all(source.path.exists() for source in sources):
            raise TopicscopeError(
                "The upload was cut off before it was saved. Drop the files on Home again."
            )
        return self.keep(record, plan.reading_key, read(sources, plan.choices.reading, progress))

    def dataset(self, record: Record, plan: Plan, progress: Progress = no_progress) -> Dataset:
        """Kept in memory only, until a fit needs it: drafts are many, and quick to make again."""
        reading = self.reading(record, plan, progress)
        found = self.shelf.get(plan.dataset_key, Dataset, {"reading": reading})
        return found or self.shelf.memory.keep(
            plan.dataset_key, count(reading, plan.choices, progress)
        )

    def fit(self, record: Record, plan: Plan, run: Run, start: Analysis | None = None) -> Result:
        """Train as planned, unless the shelf has that fit. `start` is a fit to go on from."""
        dataset = self.dataset(record, plan, run.report)
        key = fit_key(plan, start)
        model, settings = self.shelf.get(key, TopicModel), plan.choices.training
        if model is None and record.owner != MACHINE_OWNER:
            check_fit_size(dataset, settings)
        if settings.n_topics == "auto" and start is None:
            search = self._search(record, derived_key(key, TOPIC_SEARCH), dataset, settings, run)
            model = model or train_as_found(dataset, settings, search, run)
        elif model is None:
            warm = (start.model, word_map(start, dataset)) if start else (None, None)
            model = train(dataset, settings, run, *warm)
        key = key_for(model, key)
        result = Result(
            plan=plan,
            reading=plan.reading_key,
            dataset=plan.dataset_key,
            model=key,
            evaluation=digest(key, "evaluation"),
        )
        run.report(message("Saving"), 0)
        self.keep_parts(record, result, dataset, model)
        return result

    def _search(
        self, record: Record, key: str, dataset: Dataset, settings: Settings, run: Run
    ) -> TopicSearch:
        search = self.shelf.get(key, TopicSearch) or search_topics(dataset, settings, run)
        return search if search.stopped else self.keep(record, key, search)

    def keep_parts(
        self, record: Record, result: Result, dataset: Dataset, model: TopicModel
    ) -> None:
        self.keep(record, result.reading, dataset.reading)
        self.keep(record, result.dataset, dataset, omit=("reading",))
        self.keep(record, result.model, model)
        self.register.hold(record.id, result.evaluation)

    def finish(self, record: Record, result: Result) -> Record:
        """Make `result`, whose parts are on the shelf, the analysis's own."""
        record = replace(record, result=to_json(result), training=False)
        model = self.analysis(record).model
        facts = {"model_name": KINDS[model.kind].name, "n_topics": model.n_topics}
        self.register.update(record.id, result=record.result, training=False, **facts)
        return record

    def analysis(self, record: Record) -> Analysis:
        result = result_of(record)
        reading = self.shelf.get(result.reading, Reading)
        dataset = self.shelf.get(result.dataset, Dataset, {"reading": reading}) if reading else None
        model = self.shelf.get(result.model, TopicModel)
        if dataset is None or model is None:
            raise TopicscopeError("The files of this analysis are missing from the store.")
        edits, choices = from_json(record.edits, Edits), result.plan.choices
        planned = from_json(record.plan, Plan)
        later = planned.choices.columns
        if later and later != choices.columns and planned.reading_key == result.plan.reading_key:
            # Dates play no part in a fit, so a later choice of them holds without training again.
            dated = replace(dataset.columns, date=later.date, day_first=later.day_first)
            choices = replace(choices, columns=dated)
        return Analysis(
            record.title, choices, dataset, model, edits, result.model, self.shelf.memory
        )

    def evaluate(self, record: Record, run: Run) -> Evaluation:
        """MedLDA's held-out scores."""
        key, fitted = result_of(record).evaluation, self.analysis(record)
        scores = self.shelf.get(key, Evaluation) or evaluate_fit(
            fitted.model, fitted.dataset, fitted.choices.training, run
        )
        return self.keep(record, key, scores)

    def children(self, record: Record) -> list[Record]:
        """Its owner's looks inside it, newest first."""
        return self.register.find(parent=record.id, owner=record.owner)

    def delete(self, record: Record) -> None:
        self.register.delete(record.id, self.shelf.remove)


def fit_key(plan: Plan, start: Analysis | None = None) -> str:
    return digest(plan.dataset_key, plan.choices.training, start and start.key)


def derived_key(fit: str, name: object) -> str:
    """Where the shelf keeps what is worked out from the fit with this key."""
    return digest(fit, name)


def key_for(model: TopicModel, key: str) -> str:
    """A stopped fit gets a key of its own, so that it never answers a request for a whole one."""
    return digest(key, secrets.token_hex()) if model.stopped else key


def count(reading: Reading, chosen: Choices, progress: Progress) -> Dataset:
    compiling.wait_for("words", progress)
    columns = chosen.columns or propose_columns(reading.table)
    rows = None if chosen.rows is None else np.array(chosen.rows, np.int64)
    dataset = build_dataset(reading, columns, chosen.recipe, progress, rows=rows)
    return replace(dataset, corrections=chosen.corrections) if chosen.corrections else dataset
