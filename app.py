"""The shell: navigation, the open analysis and the interface language."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx

sys.path.insert(0, str(Path(__file__).parent))

from engine.base import compiling
from engine.base.errors import TopicscopeError
from engine.base.files import PROJECT
from engine.base.messages import N_, _
from engine.fitting.jobs import explain
from pages.widgets import address
from pages.widgets.language import language_switch, use_language
from pages.widgets.text import show_problem
from pages.widgets.visitor import OwnerCookie, require_sign_in

LOGO = str(PROJECT / "pages" / "styles" / "logo.svg")

# Section → the file in pages/ (which is also its address), its title and its icon.
PAGES = {
    "": [
        ("home", N_("Home"), "home"),
        ("data", N_("Data"), "table"),
        ("train", N_("Train"), "play_circle"),
    ],
    N_("Explore"): [
        ("topics", N_("Topics"), "category"),
        ("documents", N_("Documents"), "article"),
        ("trends", N_("Trends"), "trending_up"),
    ],
    N_("Check"): [
        ("margins", N_("Margins"), "rule"),
        ("priors", N_("Priors"), "change_history"),
        ("traces", N_("Traces"), "ssid_chart"),
        ("compare", N_("Compare"), "compare_arrows"),
        ("intrusion", N_("Intrusion"), "person_search"),
    ],
    N_("Show"): [
        ("share", N_("Share"), "share"),
        ("present", N_("Present"), "slideshow"),
        ("learn", N_("Learn"), "school"),
    ],
}


@cache
def styles_and_script(language_script: str) -> str:
    sheets = sorted((PROJECT / "pages" / "styles").glob("*.css"))
    styles = "".join(sheet.read_text("utf-8") for sheet in sheets)
    scripts = (PROJECT / "pages" / "widgets" / name for name in ("links.js", "focus.js"))
    script = "".join(path.read_text("utf-8") for path in scripts) + language_script
    return f'<div id="shell"></div><style>{styles}</style><script>{script}</script>'


def navigation() -> st.Page:
    return st.navigation(
        {
            section and _(section): [
                st.Page(
                    address.page_file(name),
                    title=_(title),
                    icon=f":material/{icon}:",
                    default=name == "home",
                )
                for name, title, icon in pages
            ]
            for section, pages in PAGES.items()
        },
        expanded=True,
    )


def keep_analysis_in_address() -> None:
    """Streamlit's navigation clears the query string, so the session remembers the analysis."""
    if opened := st.query_params.get("analysis"):
        st.session_state["analysis"] = opened
    elif "analysis" in st.session_state:
        st.query_params["analysis"] = st.session_state["analysis"]


def forget_last_page(page: st.Page) -> None:
    """A late tick of the last page's progress timer would run after this page, and blank it."""
    context = get_script_run_ctx()
    if context and st.session_state.get("page") != page.url_path:
        context.fragment_storage.clear()
        st.session_state.pop("watched", None)  # see the Train page
    st.session_state["page"] = page.url_path


def main() -> None:
    # Without an icon of our own, the browser would fetch each page's icon from Google.
    st.set_page_config("Topicscope", LOGO, layout="wide", initial_sidebar_state=220)
    st.logo(LOGO)
    st.html(styles_and_script(use_language()), unsafe_allow_javascript=True)
    page = navigation()
    forget_last_page(page)
    keep_analysis_in_address()
    language_switch()
    require_sign_in()
    try:
        page.run()
    except TopicscopeError as error:
        show_problem(error)
    finally:
        compiling.first_page_drawn.set()


def show_failure(error: Exception) -> bool:
    show_problem(explain(error))
    return True


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    # Or Streamlit asks an outside service for this, when another site tries to connect.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    compiling.begin_and_load()
    yield


app = st.App(
    main, lifespan=lifespan, middleware=[Middleware(OwnerCookie)], on_script_error=show_failure
)
