"""What the views of the Compare page share."""

from collections.abc import Callable, Iterable

import streamlit as st
from markupsafe import Markup

from engine.base.messages import _
from engine.fitting.jobs import Job
from pages.widgets.opened import Opened
from pages.widgets.waiting import when_ready

Say = Callable[[str], None]  # puts the page's answer under its title

WORDS_SHOWN = 6
TOPICS_PER_PAGE = 12


def on_request[T](
    opened: Opened, say: Say, name: str, ask: Callable[[], T | Job], question: str, button: str
) -> T | None:
    """A slow result that starts at a click; until it is there, the question that it answers."""
    space = opened.space
    outcome = ask() if space.has_derived(opened.record, name) else None
    if outcome is not None and not isinstance(outcome, Job):
        return outcome
    say(question)
    if outcome is not None:
        when_ready(space, outcome)
    elif st.button(button, type="primary", icon=":material/play_arrow:"):
        ask()
        st.rerun()
    st.caption(_("It runs in the background, so you can leave. This analysis stays as it is."))
    return None


def listed(words: Iterable[str]) -> str:
    return ", ".join(list(words)[:WORDS_SHOWN])


def with_note(main: object, note: object) -> Markup:
    return Markup('{}<span class="under">{}</span>').format(main, note)
