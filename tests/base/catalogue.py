"""Finds the interface's texts. Run as a module, it brings the Chinese catalogue up to date."""

import ast
import io

from babel.messages import Catalog, extract, pofile

from engine.base.files import PROJECT
from engine.base.messages import CATALOGUES

CHINESE = CATALOGUES / "zh.po"
ERRORS = ("TopicscopeError", "TooLarge", "DiskFullError", "AmbiguousDates")
KEYWORDS = {**dict.fromkeys(("_", "N_", "message", "Message", *ERRORS)), "plural": (1, 2)}


def python_sources():
    return [*PROJECT.glob("*.py"), *PROJECT.glob("engine/**/*.py"), *PROJECT.glob("pages/**/*.py")]


def sources():
    return [*python_sources(), *PROJECT.glob("engine/**/*.html")]


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def templates(tree):
    """The template of each marking call, or its two if it has a plural."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and (name := name_of(call.func)) in KEYWORDS:
            yield call.args[: 2 if name == "plural" else 1]


def texts_in(path):
    """Each text that the file marks: a string, or the singular and the plural."""
    method = "jinja2.ext:babel_extract" if path.suffix == ".html" else "python"
    found = extract.extract_from_file(method, path, KEYWORDS, options={"silent": "false"})
    return [text for _line, text, _comments, _context in found]


def read_chinese():
    with CHINESE.open("rb") as source:
        return pofile.read_po(source, abort_invalid=True)


def entries(messages):
    """As they stand in the file: sorted, unwrapped, and with no source locations."""
    catalogue, written = Catalog("zh_CN"), io.BytesIO()
    for message in messages:
        flags = message.flags & {"fuzzy"}
        catalogue.add(message.id, message.string).flags = flags
    pofile.write_po(written, catalogue, width=0, omit_header=True, sort_output=True)
    return written.getvalue().decode()


def up_to_date(texts):
    """The catalogue with an empty entry for each new text, and without the unused ones."""
    old, new = read_chinese(), Catalog("zh_CN")
    for text in texts:
        known = old.get(text)
        fits = known and known.pluralizable == isinstance(text, tuple)
        new.add(text, known.string if fits else None, flags=known.flags if fits else ())
    return [message for message in new if message.id]


def write_chinese(messages):
    header = CHINESE.read_text("utf-8").split("\n\n")[0].rstrip()
    CHINESE.write_text(f"{header}\n\n{entries(messages).rstrip()}\n", "utf-8", newline="\n")


if __name__ == "__main__":
    write_chinese(up_to_date(text for source in sources() for text in texts_in(source)))
