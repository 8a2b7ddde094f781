"""The address bar holds the view: the open analysis, and whatever is selected on the page."""

from collections.abc import Container
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup

from engine.base.files import PROJECT
from pages.widgets.tied import tied


def read[T: (str, int, float, bool)](name: str, default: T, among: Container[T] | None = None) -> T:
    """A value from the address, typed like `default`, which also stands in for a bad one."""
    try:
        text = st.query_params[name]
        value: Any = text == "True" if isinstance(default, bool) else type(default)(text)
    except KeyError, ValueError:
        return default
    return value if among is None or value in among else default


def write(**values: object) -> None:
    """Change the address; None takes a value out."""
    merged = {**st.query_params.to_dict(), **values}
    st.query_params.from_dict({k: str(v) for k, v in merged.items() if v not in (None, "")})


def bound[T: (str, int, float, bool)](
    name: str, default: T, among: Container[T] | None = None
) -> dict[str, Any]:
    """Keywords that tie a widget to `?name=`: `st.slider(…, **bound("relevance", 0.6))`.

    Streamlit's own binding writes a select box's label, which changes with names and language.
    """
    return tied(
        f"address-{name}",
        read(name, default, among),
        lambda value: write(**{name: None if value == default else value}),
    )


def _view(values: dict[str, object]) -> dict[str, str]:
    view = {"analysis": st.query_params.get("analysis"), **values}
    return {name: str(value) for name, value in view.items() if value is not None}


def href(page: str, **values: object) -> str:
    """A relative address within the open analysis, or within the one named by `analysis=`."""
    return f"./{'' if page == 'home' else page}?{urlencode(_view(values))}"


def link(text: object, page: str, **values: object) -> Markup:
    """A link for `show_html`. The shell's script follows it without loading the app again."""
    return Markup('<a data-go href="{}">{}</a>').format(href(page, **values), text)


def page_file(page: str) -> str:
    return str(PROJECT / "pages" / f"{page}.py")


def go(page: str, **values: object) -> NoReturn:
    st.switch_page(page_file(page), query_params=_view(values))
