"""Which encoding turns a file's bytes into text."""

import chardet

from engine.base.errors import TopicscopeError


def detect_encoding(name: str, data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True, compat_names=False)
    if found["encoding"]:
        # chardet reports plain ASCII under Windows' name, which would puzzle on the receipt.
        return "ascii" if found["encoding"] == "cp1252" and data.isascii() else found["encoding"]
    if (found["mime_type"] or "").startswith("image/"):
        raise TopicscopeError(
            "“{name}” is a picture, not text or a table. Choose a file that holds the text itself.",
            name=name,
        )
    raise TopicscopeError(
        "“{name}” holds binary data, not text or a table. If it is text, choose its encoding; "
        "otherwise save it as CSV, xlsx, JSON, Parquet, txt, PDF, docx or HTML.",
        name=name,
    )


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError, ValueError:
        raise TopicscopeError(
            "“{encoding}” is not a known encoding. Try utf-8, gb18030, big5 or windows-1252.",
            encoding=encoding,
        ) from None
