"""The message catalogue: all interface text is translated here, at the moment it is shown."""

import gettext
import io
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter

lazy from babel.messages import mofile, pofile  # English never needs Babel

LANGUAGES = {"en": "English", "zh": "简体中文"}
CATALOGUES = Path(__file__).parent / "locale"
_STYLE = re.compile(r",?(\.\d\d?)?[dfg%]?")  # of a number; no width

interface_language: ContextVar[str] = ContextVar("interface_language", default="en")
# Asked where nothing has set the variable: Streamlit runs callbacks and fragments on new threads.
ambient_language: Callable[[], str] = interface_language.get


def current_language() -> str:
    return interface_language.get(None) or ambient_language()


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(template: str, /, **values: object) -> str:
    """Translate `template` and fill in its {placeholders}, if values are given."""
    text = _catalogue(current_language()).gettext(template)
    return text.format(**values) if values else text


def plural(one: str, many: str, n: int, /, **values: object) -> str:
    """Like `_`, with the form that suits the count; templates see it as {n}."""
    return _catalogue(current_language()).ngettext(one, many, n).format(n=n, **values)


def paragraph(sentences: Iterable[str]) -> str:
    """Chinese leaves no space between sentences."""
    return ("" if current_language() == "zh" else " ").join(sentences)


def N_(template: str) -> str:  # noqa: N802 - gettext's customary name
    """Mark a constant for translation; pass it to `_` when it is shown."""
    return template


@dataclass(frozen=True)
class Message:
    """A template and its values, which can be stored and are translated by `str()`."""

    template: str
    values: dict[str, str | int | float | Message] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """A template may come from a file, and `format` would follow {a.b[c]} anywhere."""
        unused = dict(self.values)
        for _text, name, style, conversion in Formatter().parse(self.template if unused else ""):
            if name is None:
                continue
            is_plain = name.isidentifier() and not conversion and _STYLE.fullmatch(style or "")
            if not is_plain or name not in unused:
                raise ValueError(f"{{{name}}} cannot stand in a message")
            if isinstance(unused[name], Message) and not style:
                del unused[name]  # repeated at each level, it would double without end
            else:
                format(unused[name], style or "")  # to fail now, and not when it is shown

    def __str__(self) -> str:
        return _(self.template, **self.values)


def message(template: str, /, **values: str | int | float | Message) -> Message:
    return Message(template, values)


# Told what is being done, and how far along it is, from 0 to 1.
Progress = Callable[[Message, float], None]


def no_progress(_stage: Message, _done: float) -> None:
    """The `Progress` of a caller who is not watching."""
