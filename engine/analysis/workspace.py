"""What one visitor may do with the store. Slow things run as jobs and are asked for again."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import BinaryIO

from engine.analysis.analysis import Analysis
from engine.analysis.edits import Edits
from engine.analysis.inheritance import inherited_edits
from engine.analysis.plan import Choices, Plan, Upload, from_json, to_json
from engine.analysis.samples import SAMPLES
from engine.analysis.storage import topics_file
from engine.analysis.storage.register import Record, new_token
from engine.analysis.storage.shelf import digest
from engine.analysis.storage.store import (
    Store,
    derived_key,
    file_digest,
    fit_key,
    key_for,
    result_of,
)
from engine.base.errors import TopicscopeError
from engine.base.messages import _
from engine.corpus.columns import Columns, propose_columns
from engine.corpus.dataset import Dataset
from engine.corpus.reading import Reading, excerpt
from engine.fitting.evaluation import Evaluation
from engine.fitting.jobs import Job, Jobs
from engine.fitting.run import Run
from engine.fitting.settings import Settings
from engine.fitting.train import sample_further


def plan_of(record: Record) -> Plan:
    return from_json(record.plan, Plan)


@dataclass(frozen=True)
class Workspace:
    store: Store
    jobs: Jobs
    visitor: str

    def open(self, address: str) -> Record:
        """The analysis at `?analysis=address`: the visitor's own, a linked one, or a sample."""
        if address in SAMPLES:
            return self._own_sample(address)
        for record in self.store.register.find(token=address):
            return record
        raise TopicscopeError(
            "This link leads to no analysis. It may be incomplete, or its owner may have deleted "
            "the analysis or withdrawn the link."
        )

    def owns(self, record: Record) -> bool:
        return record.owner == self.visitor

    def check_owner(self, record: Record) -> None:
        if not self.owns(record):
            raise TopicscopeError("This analysis is someone else's. Make a copy to change it.")

    def receive(self, files: Sequence[tuple[str, BinaryIO]]) -> Record:
        """A new analysis of these named files; or the analysis in them, if a .topics file."""
        self.store.check_room(self.visitor, sum(stream.seek(0, 2) for _name, stream in files))
        if any(name.lower().endswith(".topics") for name, _stream in files):
            if len(files) > 1:
                raise TopicscopeError("A .topics file is a whole analysis. Drop it on its own.")
            return topics_file.take_in(self.store, self.visitor, files[0][1])
        title = PurePath(files[0][0]).stem
        if len(files) > 1:
            title = _("{name} and {count:,} more", name=title, count=len(files) - 1)
        return self._add_files(title, files, Choices())

    def _add_files(
        self,
        title: str,
        files: Sequence[tuple[str, BinaryIO]],
        choices: Choices,
        sample: str | None = None,
    ) -> Record:
        uploads = tuple(Upload(name, file_digest(stream)) for name, stream in files)
        plan = Plan(choices=choices, uploads=uploads)
        record = self.store.register.add(self.visitor, title, to_json(plan), sample=sample)
        for upload, (_name, stream) in zip(uploads, files, strict=True):
            self.store.keep_upload(record, upload, stream)
        return record

    def _own_sample(self, name: str) -> Record:
        """Each visitor has their own view of a sample, for their edits, over one shared fit."""
        for record in self.store.register.find(owner=self.visitor, sample=name):
            if record.result or self.training_job(record):
                return record
            self.store.delete(record)  # it was interrupted, and holds nothing of the visitor's
        sample = SAMPLES[name]
        columns = Columns(("text",), "title", sample.label, sample.date, sample.source)
        choices = Choices(columns=columns, training=Settings(model=sample.model))
        with suppress(sqlite3.IntegrityError), sample.path.open("rb") as stream:  # a second tab
            self.train(
                self._add_files(_(sample.title), [(sample.file, stream)], choices, sample=name)
            )
        return self.store.register.find(owner=self.visitor, sample=name)[0]

    def revise(self, record: Record, **choices: object) -> None:
        """Change what the next training will do. The topics so far stay as they are."""
        self.check_owner(record)
        latest = plan_of(self.open(record.token))
        self.store.register.update(record.id, plan=to_json(latest.choosing(**choices)))

    def reading(self, record: Record) -> Reading | Job:
        plan = plan_of(record)
        found = self.store.shelf.get(plan.reading_key, Reading)
        return found or self._start(
            record, plan.reading_key, lambda run: self.store.reading(record, plan, run.report)
        )

    def columns(self, plan: Plan, reading: Reading) -> Columns:
        return plan.choices.columns or self.store.shelf.memory.remembered(
            (plan.reading_key, "columns"), lambda: propose_columns(reading.table)
        )

    def dataset(self, record: Record) -> Dataset | Job:
        """The rows and words as planned, which may be ahead of the trained analysis."""
        plan, reading = plan_of(record), self.reading(record)
        if isinstance(reading, Job):
            return reading
        found = self.store.shelf.get(plan.dataset_key, Dataset, {"reading": reading})
        return found or self._start(
            record, plan.dataset_key, lambda run: self.store.dataset(record, plan, run.report)
        )

    def _start(self, record: Record, key: str, work: Callable[[Run], object]) -> Job:
        return self.jobs.start(f"{record.id}/{key}", self.visitor, work)

    def training_job(self, record: Record) -> Job | None:
        return self.jobs.get(f"{record.id}/training")

    def train(self, record: Record, plan: Plan | None = None, warm: bool = False) -> Record:
        """Start training, and return the analysis that gets the result: a new one if need be."""
        self.check_owner(record)
        plan = plan or plan_of(record)
        if record.result is None:
            self.store.register.update(record.id, plan=to_json(plan))
            return self._begin(record, plan)
        current = result_of(record)
        self.store.register.update(record.id, plan=to_json(current.plan))
        if not warm and current.model == fit_key(plan):
            return record
        plan = replace(plan, after=record.id, warm=warm)
        return self._begin(self._add(record.title, plan, record.parent), plan)

    def look_inside(self, record: Record, title: str, plan: Plan) -> Record:
        """The visitor's own analysis by an `inside_plan`, which holds only the chosen rows."""
        same = self.store.register.find(parent=record.id, owner=self.visitor, plan=to_json(plan))
        if same:
            return same[0]
        table = excerpt(self.analysis(record).dataset.reading, plan.choices.rows or ())
        new = self._add(title, plan, record.id)
        self.store.keep(new, plan.reading_key, table)
        return self._begin(new, plan)

    def _add(self, title: str, plan: Plan, parent: int | None) -> Record:
        self.store.check_room(self.visitor)
        new = self.store.register.add(self.visitor, title, to_json(plan), parent=parent)
        self.store.register.hold(new.id, plan.reading_key, *(one.key for one in plan.uploads))
        return new

    def _begin(self, record: Record, plan: Plan) -> Record:
        def work(run: Run) -> None:
            earlier = self.store.register.find(id=plan.after)
            old = self.store.analysis(earlier[0]) if earlier else None
            result = self.store.fit(record, plan, run, old if plan.warm else None)
            if old:
                new = self.store.analysis(replace(record, result=to_json(result)))
                edits = inherited_edits(old, new, plan.warm)
                self.store.register.start_edits(record.id, to_json(edits))
            finished = self.store.finish(record, result)
            if plan.choices.training.learns_labels and not run.stopped:
                with suppress(TopicscopeError):  # with too many jobs, Margins asks again
                    self.evaluation(finished)

        if not plan.warm and self.store.shelf.has(fit_key(plan)):
            work(Run())  # a fit that is on the shelf need not wait its turn
        else:
            self._start_training(record, work)
        return self.open(record.token)

    def _start_training(self, record: Record, work: Callable[[Run], None]) -> None:
        self.store.check_room(self.visitor)
        if job := self.training_job(record):
            self.jobs.dismiss(job)
        self.store.register.update(record.id, training=True)
        self._start(record, "training", work)

    def keep_sampling(self, record: Record, sweeps: int) -> None:
        """Run the same chains further. Topics keep their numbers, and the edits stay."""
        self.check_owner(record)
        analysis, result = self.analysis(record), result_of(record)

        def work(run: Run) -> None:
            settings = analysis.choices.training
            model = sample_further(analysis.model, analysis.dataset, settings, sweeps, run)
            key = key_for(model, digest(result.model, sweeps))
            self.store.keep(record, key, model)
            self.store.finish(record, replace(result, model=key))

        self._start_training(record, work)

    def analysis(self, record: Record) -> Analysis:
        return self.store.analysis(record)

    def edit(self, record: Record, change: Callable[[Edits], Edits]) -> None:
        self.check_owner(record)
        self.store.register.edit(record.id, lambda text: to_json(change(from_json(text, Edits))))

    def undo(self, record: Record) -> None:
        self.check_owner(record)
        self.store.register.undo(record.id)

    def derived[T](
        self, record: Record, name: object, kind: type[T], work: Callable[[Run], T]
    ) -> T | Job:
        """A slow result that depends on the fit and `name` alone: from the shelf, or its job."""
        key = derived_key(result_of(record).model, name)

        def work_and_keep(run: Run) -> None:
            value = work(run)
            if run.stopped:
                raise TopicscopeError("Stopped before it had finished.")
            self.store.keep(record, key, value)

        found = self.store.shelf.get(key, kind)
        return self._start(record, key, work_and_keep) if found is None else found

    def has_derived(self, record: Record, name: object) -> bool:
        """Whether it has been asked for: for what starts only at a click."""
        key = derived_key(result_of(record).model, name)
        return self.store.shelf.has(key) or self.jobs.get(f"{record.id}/{key}") is not None

    def evaluation(self, record: Record) -> Evaluation | Job:
        """MedLDA's held-out scores. The folds run while the user explores the topics."""
        key = result_of(record).evaluation
        found = self.store.shelf.get(key, Evaluation)
        return found or self._start(record, key, lambda run: self.store.evaluate(record, run))

    def rename(self, record: Record, title: str) -> None:
        self.check_owner(record)
        self.store.register.update(record.id, title=" ".join(title.split()) or record.title)

    def withdraw_links(self, record: Record) -> Record:
        """Give it and its subtopics new addresses, so that the old ones lead nowhere."""
        self.check_owner(record)
        for child in self.store.children(record):
            self.withdraw_links(child)
        self.store.register.update(record.id, token=new_token())
        return self.store.register.find(id=record.id)[0]

    def copy(self, record: Record, parent: int | None = None) -> Record:
        """The visitor's own copy of any analysis that they can open, with its subtopics."""
        self.store.check_room(self.visitor, self.store.shelf.size(plan_of(record).reading_key))
        title = record.title if parent else _("Copy of {title}", title=record.title)
        plan = to_json(replace(plan_of(record), after=None, warm=False))
        finished = {name: getattr(record, name) for name in ("result", "model_name", "n_topics")}
        new = self.store.register.add(
            self.visitor, title, plan, record.edits, parent=parent, **finished
        )
        self.store.register.hold_same(new.id, record.id)
        for child in self.store.children(record):
            self.copy(child, new.id)
        return new

    def delete(self, record: Record) -> None:
        self.check_owner(record)
        for child in self.store.children(record):
            self.delete(child)
        self.jobs.stop_all(f"{record.id}/")
        self.store.delete(record)
