"""Dates in their usual spellings. Times of day and zones are dropped: the day stays as written."""

import re
import unicodedata
from datetime import date, timedelta
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
lazy from babel.dates import get_day_names, get_month_names

from engine.base.errors import TopicscopeError
from engine.corpus.values.cells import Column, as_text, distinct, spread

MONTH_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "ru")
YEARS = range(1000, 2200)
EXCEL_EPOCH, EXCEL_DAYS = date(1899, 12, 30), range(10_000, 80_000)
UNIX_EPOCH = date(1970, 1, 1)
LONGEST = 60
TIME = (
    r"(?i)(t|\b)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\b\.?)?"
    r"(\s*(z|utc|gmt)\b|\s*(utc|gmt)?[+-]\d\d?(:?\d\d)?\b|\s(?-i:[A-Z]{1,3}T)\b)?"
    r"|t\d{6}z?$|\d{1,2}[时時点].*|[上下]午|(星期|周)[一二三四五六日天]|\s\(.*\)$"
)
FILLERS = frozenset({"st", "nd", "rd", "th", "of", "at", "de", "del", "er", "um", "г", "года"})
MONTH_AND_SHORT_YEAR = re.compile(r"([^\W\d]+)\.?(?:-| ?')([0-9]{2})")  # Excel's Mar-24
ALL_SHORT = re.compile(r"([0-9]{2})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
QUARTER = re.compile(r"q([1-4])\W*(\d{4})|(\d{4})\W*(?:q|年第)([1-4])(?:季度)?")


class AmbiguousDates(TopicscopeError):  # noqa: N818 - it is a question more than an error
    """Only the user can say whether the day or the month comes first."""


def parse_dates(column: Column, day_first: bool | None = None) -> NDArray[np.datetime64]:
    """One day per row, NaT where there is none. A year or a month stands for its first day."""
    codes, cells = distinct(_without_times(column))
    texts = _with_century(cells.to_pylist())
    by_day, by_month = (
        np.array([_parse(text, order) for text in texts], "datetime64[D]")
        for order in (True, False)
    )
    only_day, only_month = np.isnat(by_month) & ~np.isnat(by_day), np.isnat(by_day)
    only_month &= ~np.isnat(by_month)
    if day_first is None and only_day.any() != only_month.any():
        day_first = bool(only_day.any())
    doubtful = np.flatnonzero((by_day < by_month) | (by_day > by_month))
    if day_first is None and len(doubtful):
        row = int(np.argmax(codes == doubtful[0]))
        raise AmbiguousDates(
            "The date “{value}” in row {row:,} could be {by_day} or {by_month}. "
            "Say whether the day or the month comes first.",
            value=str(column[row].as_py()),
            row=row + 1,
            by_day=str(by_day[doubtful[0]]),
            by_month=str(by_month[doubtful[0]]),
        )
    days = np.where(~only_month if day_first else only_day, by_day, by_month)
    return spread(days, codes, "NaT")


def _without_times(column: Column) -> pa.Array:
    """A million timestamps are only a few thousand distinct days."""
    cells = pc.utf8_normalize(pc.utf8_slice_codeunits(as_text(column), 0, LONGEST), "NFKD")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, TIME, " "))


def _with_century(texts: list[str]) -> list[str]:
    """In 24/03/05 the year is last, unless the first number varies as only a year could."""
    found = [ALL_SHORT.fullmatch(text) for text in texts]
    first, middle, last = ({int(parts[i]) for parts in found if parts} for i in (1, 2, 3))
    if (
        len(last) < max(10, 3 * len(first))
        or max(last) > 31
        or min(first) <= 12
        or max(middle) > 12
    ):
        return texts
    if len(first) != max(first) - min(first) + 1 or max(first) >= 30:  # 30 and 31 end months
        return texts
    return ["20" + text if parts else text for text, parts in zip(texts, found, strict=True)]


def _parse(text: str, day_first: bool) -> date | None:
    text = _plain(text)
    try:
        if whole := re.fullmatch(r"([0-9]+)(?:\.0+)?|([0-9]{5}|[0-9]{10})[.,][0-9]+", text):
            return _from_digits(whole[1] or whole[2])
        if quarter := QUARTER.fullmatch(text):
            return _date(quarter[2] or quarter[3], 3 * int(quarter[1] or quarter[4]) - 2)
        if month := MONTH_AND_SHORT_YEAR.fullmatch(text):
            return _from_words([month[1]], ["1", month[2]])
        numbers = re.findall("[0-9]+", text)
        words = re.findall(r"[^\W\d]+", re.sub("[年月日号號년월일]", " ", text))
        if words:
            return _from_words(words, numbers)
        return _from_numbers(numbers, day_first, year_first="年" in text)
    except ValueError, OverflowError:
        return None


def _from_digits(digits: str) -> date | None:
    if len(digits) == 4:
        return _date(digits)
    if len(digits) == 5 and int(digits) in EXCEL_DAYS:
        return EXCEL_EPOCH + timedelta(int(digits))
    if len(digits) in (6, 8, 14):
        return _date(digits[:4], digits[4:6], digits[6:8] or 1)
    if len(digits) in (9, 10, 12, 13):  # Unix time, in seconds or milliseconds
        return UNIX_EPOCH + timedelta(seconds=int(digits if len(digits) <= 10 else digits[:-3]))
    return None


def _from_numbers(numbers: list[str], day_first: bool, year_first: bool) -> date | None:
    if 1 <= len(numbers) <= 3 and (year_first or len(numbers[0]) == 4):
        return _date(*numbers)
    if len(numbers) == 2 and len(numbers[1]) == 4:
        return _date(numbers[1], numbers[0])
    if len(numbers) != 3:
        return None
    first, second, last = numbers
    if int(first) > 31:
        return _date(first, second, last)
    return _date(last, second, first) if day_first else _date(last, first, second)


def _from_words(words: list[str], numbers: list[str]) -> date | None:
    months, weekdays = _calendar_words()
    named = [months[word] for word in words if word in months]
    if not named or any(word not in months for word in set(words) - weekdays - FILLERS):
        return None
    month = named[-1]  # "mar" is also Tuesday in Spanish, and weekdays come first
    if len(numbers) == 1:
        return _date(numbers[0], month) if len(numbers[0]) == 4 else None
    if len(numbers) != 2:
        return None
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    return _date(year, month, day)


def _date(year: str, month: str | int = 1, day: str | int = 1) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 50 else 1900
    return date(number, int(month), int(day)) if number in YEARS else None


def _plain(text: str) -> str:
    """Lower case without accents, so that "Février" and "fevrier" meet."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return unicodedata.normalize("NFC", bare).strip("'")


@cache
def _calendar_words() -> tuple[dict[str, int], set[str]]:
    months, weekdays = {"sept": 9, "mrz": 3}, {"tues", "thur", "thurs"}
    for language in MONTH_LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months[_plain(name).rstrip(".")] = number
            for name in get_day_names(width, locale=language).values():
                weekdays.update(re.findall(r"\w+", _plain(name)))
    return months, weekdays
