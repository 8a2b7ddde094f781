"""Waiting for a job without holding up the rest of the page."""

import time

import streamlit as st

from engine.analysis.workspace import Workspace
from engine.base.messages import _
from engine.fitting.jobs import Job
from pages.widgets.text import plain, show_problem

POLL_SECONDS = 0.4
QUICK_SECONDS = 0.2  # a job that takes less never flashes a progress bar


def when_ready[T](space: Workspace, outcome: T | Job) -> T | None:
    """The result; or None, with progress shown here and the page run again when it is done."""
    if not isinstance(outcome, Job):
        return outcome
    patience = outcome.created + QUICK_SECONDS - time.monotonic()
    if patience > 0 and outcome.finished.wait(patience) and outcome.error is None:
        st.rerun()
    if not show_failure(space, outcome):
        _follow(space, outcome)
    return None


def show_failure(space: Workspace, job: Job) -> bool:
    if job.error is not None:
        show_problem(job.error)
        st.button(_("Try again"), key=f"again-{job.key}", on_click=space.jobs.dismiss, args=[job])
    return job.error is not None


@st.fragment(run_every=POLL_SECONDS)
def _follow(space: Workspace, job: Job) -> None:
    if job.finished.is_set():
        st.rerun()
    show_progress(space, job)


def show_progress(space: Workspace, job: Job) -> None:
    text, left = str(job.run.stage), job.seconds_left()
    if place := space.jobs.place(job):
        text = _("Waiting for a turn: number {place} in the queue", place=place)
    elif left is not None and left >= 90:
        text = _("{stage} · about {minutes} min left", stage=text, minutes=round(left / 60))
    elif left is not None:
        text = _("{stage} · about {seconds} s left", stage=text, seconds=max(round(left), 1))
    st.progress(min(max(job.run.done, 0.0), 1.0), plain(text))
